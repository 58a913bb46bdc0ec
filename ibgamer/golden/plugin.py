"""The pytest plugin. Every pytest run on the machine loads it, so it imports the rest only when asked to."""

from pathlib import Path

import pytest

_OPTION = "ibgamer_golden"


def pytest_addoption(parser: pytest.Parser) -> None:
    group, collect = parser.getgroup("ibgamer"), "Collect ibgamer's golden cases, which may call a model."
    group.addoption("--ibgamer-golden", action="store_true", help=collect)
    group.addoption("--ibgamer-reports", type=Path, metavar="FOLDER", help="Where their report is saved.")
    parser.addini(_OPTION, collect, type="bool", default=False)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption(_OPTION) or config.getini(_OPTION):
        from ibgamer.golden.collecting import Golden

        config.addinivalue_line("markers", "golden: one of ibgamer's golden cases")
        config.pluginmanager.register(Golden(config.getoption("ibgamer_reports")))
