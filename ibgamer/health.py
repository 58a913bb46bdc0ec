"""The `doctor` job: what is ready on this machine, and the command for what is not."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec

from playwright.async_api import Error

from ibgamer import settings
from ibgamer.browser.find import find_browser
from ibgamer.browser.lanes import Lane
from ibgamer.errors import IbgamerError
from ibgamer.llm.trainer import trainer_status
from ibgamer.play.jev import require_jev_settings
from ibgamer.play.labelling import blank_stage
from ibgamer.play.pool import LocalPool

_EXTRAS = {
    "learn": ("teaching students", ("torch", "transformers", "sklearn", "onnx", "datasets")),
    "gym": ("Gymnasium environments", ("gymnasium",)),
    "ray": ("--cluster", ("ray",)),
}
_WEBGL = "Boolean(document.createElement('canvas').getContext('webgl'))"


@dataclass(frozen=True)
class Check:
    name: str
    ready: bool
    detail: str
    fix: str | None = None
    needed: bool = False
    """Nothing plays without it."""


def examine() -> list[Check]:
    """It starts the browser, and calls no service."""
    return [_home(), *_browser(), _trainer(), *_extras(), _jev(), _hub()]


def _home() -> Check:
    home = settings.home()
    nearest = next(folder for folder in (home, *home.parents) if os.path.lexists(folder))
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        return Check(
            "home", True, f"{home}, {shutil.disk_usage(nearest).free / 1e9:,.0f} GB free", needed=True
        )
    return Check("home", False, f"{home} cannot be written to.", "export IBGAMER_HOME=FOLDER", needed=True)


def _browser() -> Iterator[Check]:
    async def look(lane: Lane) -> tuple[str, bool]:
        async with blank_stage(lane) as stage:
            browser = stage.tab.page.context.browser
            return browser.version if browser else "", await stage.tab.page.evaluate(_WEBGL)

    install = "playwright install --with-deps chromium"
    try:
        path = find_browser()
        with LocalPool(1) as pool:
            [(version, draws)] = pool.lanes.run([look])
    except (IbgamerError, Error) as error:
        yield Check("browser", False, str(error), install, needed=True)
        yield Check("WebGL", False, "It cannot be tried without a browser.")
        return
    yield Check("browser", True, f"Chromium {version} at {path}", needed=True)
    yield (
        Check("WebGL", True, "in software")
        if draws
        else Check("WebGL", False, "3D games will not run.", install)
    )


def _trainer() -> Check:
    try:
        status = trainer_status()
    except IbgamerError as error:
        status = {"ready": False, "problem": str(error)}
    if status["ready"]:
        return Check("trainer", True, " ".join(filter(None, (status["provider"], status["model"]))))
    return Check("trainer", False, status["problem"], "ibgamer trainer --provider files")


def _extras() -> Iterator[Check]:
    for extra, (use, modules) in _EXTRAS.items():
        ready = all(map(find_spec, modules))
        yield Check(
            f"{extra} extra", ready, f"for {use}", None if ready else f'pip install "ibgamer[{extra}]"'
        )


def _jev() -> Check:
    try:
        require_jev_settings()
    except IbgamerError as error:
        return Check("Jev key", False, str(error), "export TYPESAFE_API_KEY=KEY")
    return Check("Jev key", True, "set, and not tried")


def _hub() -> Check:
    from huggingface_hub import get_token  # Only here: it is slow to import.

    if get_token():
        return Check("Hugging Face token", True, "set, and not tried")
    return Check("Hugging Face token", False, "for `library push` and private libraries", "hf auth login")
