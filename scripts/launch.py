"""scripts/start: set up what is missing, then run ibgamer."""

from typing import NoReturn

from bootstrap import BIN, ensure_browser, ensure_package
from host import become, run_script

DEFAULT_ARGUMENTS = ["play", "runner"]


def main(arguments: list[str]) -> NoReturn:
    ensure_package(extras=[])
    ensure_browser()
    become(BIN / "ibgamer", *(arguments or DEFAULT_ARGUMENTS))


if __name__ == "__main__":
    run_script(main)
