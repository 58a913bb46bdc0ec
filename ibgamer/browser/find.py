"""Finds a browser to run. As a program, it prints the one that it found."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ibgamer import settings
from ibgamer.errors import CannotRun

_SHELLS = ["chromium-headless-shell", "chrome-headless-shell"]
_BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"]
_APPS = ["Google Chrome", "Chromium", "Microsoft Edge"]
_PROGRAMS = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"]


def find_browser(headed: bool = False) -> Path:
    """The headless shell comes first where it will do: it opens a page four times as fast."""
    if chosen := settings.text("IBGAMER_BROWSER"):
        if found := shutil.which(settings.expand(chosen)):
            return Path(found)
        raise CannotRun(f'IBGAMER_BROWSER is "{chosen}", which is not a program. Correct it or unset it.')
    for path in (*_playwright_downloads(headed), *_system_browsers(headed)):
        if path.is_file() and os.access(path, os.X_OK):
            return path
    raise CannotRun(
        "No browser was found. Run `playwright install chromium`, install Chrome or Chromium, "
        "or set IBGAMER_BROWSER to its path."
    )


def _playwright_downloads(headed: bool) -> Iterator[Path]:
    caches = {
        "darwin": Path.home() / "Library/Caches",
        "win32": settings.path("LOCALAPPDATA") or Path.home() / "AppData/Local",
    }
    cache = caches.get(sys.platform) or settings.path("XDG_CACHE_HOME") or Path.home() / ".cache"
    root = settings.path("PLAYWRIGHT_BROWSERS_PATH") or cache / "ms-playwright"
    shell = ["chrome-headless-shell", "chrome-headless-shell.exe", "headless_shell", "headless_shell.exe"]
    kinds = {"chromium_headless_shell": shell, "chromium": ["chrome", "chrome.exe", "*.app/Contents/MacOS/*"]}
    for kind in ["chromium"] if headed else kinds:
        for download in sorted(root.glob(f"{kind}-*/INSTALLATION_COMPLETE"), reverse=True):
            for name in kinds[kind]:
                yield from download.parent.glob(f"*/{name}")


def _system_browsers(headed: bool) -> Iterator[Path]:
    for name in _BROWSERS if headed else _SHELLS + _BROWSERS:
        if found := shutil.which(name):
            yield Path(found)
    for app in _APPS:
        yield Path(f"/Applications/{app}.app/Contents/MacOS/{app}")
    for program in _PROGRAMS:
        for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
            if folder := settings.path(variable):
                yield folder / program


def has_display() -> bool:
    return sys.platform in ("darwin", "win32") or any(map(settings.text, ("DISPLAY", "WAYLAND_DISPLAY")))


def wants_window() -> bool:
    """Whether a watched game is shown, without `--headed`."""
    return has_display() and not settings.flag("IBGAMER_HEADLESS", False)


if __name__ == "__main__":
    try:
        print(find_browser())
    except CannotRun as error:
        print(error, file=sys.stderr)
        sys.exit(2)
