"""One browser process, started so that it renders alike everywhere and reaches nothing by itself."""

import asyncio
import contextlib
import os
import shutil
import signal
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil
from playwright.async_api import Browser, Error, Playwright

from ibgamer.browser.find import find_browser, has_display
from ibgamer.errors import CannotRun, warn

_FLAGS = [
    "--enable-blink-features=SharedArrayBuffer",
    # Frames stay in the page's process, where one DevTools session reaches them all.
    "--disable-site-isolation-trials",
    # Software rendering gives the same pixels on every machine.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-accelerated-2d-canvas",
    "--disable-gpu-compositing",
    "--disable-smooth-scrolling",
    "--autoplay-policy=no-user-gesture-required",
    "--mute-audio",
    # Or the heaps of a page and its sandbox keep growing through a long game.
    "--js-flags=--max-semi-space-size=4",
]
_LOOPBACK = ("localhost", "*.localhost", "127.0.0.*", "::1")
_LAUNCH_MS = 60_000
_CLOSE_SECONDS = 3


@dataclass(frozen=True)
class Launch:
    headed: bool = False
    direct_hosts: tuple[str, ...] = ()
    """Besides loopback, the only names that the browser can resolve. We download the rest for it."""


class Chromium:
    def __init__(self, browser: Browser, launch: Launch, process: psutil.Process | None) -> None:
        self.browser = browser
        self.launch = launch
        self._process = process
        self._killed = False
        self._profile = process and _profile_folder(process)

    @classmethod
    async def start(cls, playwright: Playwright, launch: Launch) -> "Chromium":
        if launch.headed and not has_display():
            raise CannotRun("There is no display to show a browser on. Leave out --headed, or use --record.")
        browser = await _launch(playwright, launch)
        session = await browser.new_browser_cdp_session()
        processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        pid = next(process["id"] for process in processes if process["type"] == "browser")
        # A Snap or a Flatpak counts its processes apart, so the number could be a stranger's.
        ours = (child for child in psutil.Process().children(recursive=True) if child.pid == pid)
        return cls(browser, launch, next(ours, None))

    @property
    def alive(self) -> bool:
        return self.browser.is_connected() and not self._killed

    def processes(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.Error):
            return [self._process, *self._process.children(recursive=True)] if self._process else []
        return []

    def largest_process_bytes(self) -> int:
        sizes = [0]
        for process in self.processes():
            with contextlib.suppress(psutil.Error):
                sizes.append(process.memory_info().rss)
        return max(sizes)

    def drawing_seconds(self) -> float:
        """The processor time of the process that runs WebGL."""
        return self._seconds_of("gpu-process") or 0

    def page_seconds(self) -> float | None:
        """The processor time of the processes that run pages, if they can be seen."""
        return self._seconds_of("renderer")

    def _seconds_of(self, kind: str) -> float | None:
        times = []
        for process in self.processes():
            with contextlib.suppress(psutil.Error):
                if f"--type={kind}" in " ".join(process.cmdline()):
                    times.append(process.cpu_times().user)
        return sum(times) if times else None

    def kill(self) -> None:
        self._killed = True
        processes = self.processes()
        if processes and sys.platform != "win32":
            # Playwright makes it the leader of a group, which takes in a child that is just starting.
            with contextlib.suppress(OSError):
                os.killpg(processes[0].pid, signal.SIGKILL)
        for process in processes:
            with contextlib.suppress(psutil.Error):
                process.kill()

    async def close(self) -> None:
        # Nothing in it is worth keeping, and a page that hangs would hold up a polite exit.
        self.kill()
        with contextlib.suppress(Error, TimeoutError):
            await asyncio.wait_for(self.browser.close(), _CLOSE_SECONDS)
        if self._profile:
            # Playwright removes its folders a little later, unless it has been stopped by then.
            deadline = time.monotonic() + _CLOSE_SECONDS
            while os.path.lexists(self._profile) and time.monotonic() < deadline:  # noqa: ASYNC110, ASYNC240
                await asyncio.sleep(0.01)
            shutil.rmtree(self._profile, ignore_errors=True)


def _profile_folder(process: psutil.Process) -> Path | None:
    with contextlib.suppress(psutil.Error):
        for argument in process.cmdline():
            name, _, value = argument.partition("=")
            if name == "--user-data-dir" and Path(value).name.startswith("playwright_"):
                return Path(value)
    return None


async def _launch(playwright: Playwright, launch: Launch) -> Browser:
    path = find_browser(launch.headed)
    rules = ", ".join(["MAP * ~NOTFOUND", *(f"EXCLUDE {host}" for host in _LOOPBACK + launch.direct_hosts)])
    flags = [
        *_FLAGS,
        f"--host-resolver-rules={rules}",
        *([] if launch.direct_hosts else ["--proxy-server=direct://"]),
    ]

    async def attempt(sandboxed: bool) -> Browser:
        return await playwright.chromium.launch(
            executable_path=path,
            headless=not launch.headed,
            args=flags,
            chromium_sandbox=sandboxed,
            handle_sigint=False,
            timeout=_LAUNCH_MS,
        )

    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    try:
        try:
            return await attempt(sandboxed=not is_root)
        except Error as error:
            if is_root or "sandbox" not in error.message.lower().replace("sandbox=", ""):
                raise
        browser = await attempt(sandboxed=False)
    except Error as error:
        raise CannotRun(
            f"The browser {path} did not start: {_reason(error)}. Install Chrome or Chromium (on Linux, "
            "`playwright install-deps chromium` adds its libraries), or set IBGAMER_BROWSER to another."
        ) from None
    _say_unsandboxed()
    return browser


@cache
def _say_unsandboxed() -> None:
    warn("This system does not let Chromium use its sandbox, so it runs without. Play only pages you trust.")


def _reason(error: Error) -> str:
    lines = error.message.splitlines()
    printed = [line.partition("[err]")[2].strip() for line in lines if "[err]" in line]
    return (printed[0] if printed else lines[0].removeprefix("BrowserType.launch: "))[:300]
