"""What a user points at, as a definition that can be opened."""

import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ibgamer.browser.folders import INDEX_PAGES
from ibgamer.browser.spec import PageSpec
from ibgamer.errors import BadInput
from ibgamer.games.definition import Definition, is_web_address

BOOT_MS = 4000
_CLIMBS = re.compile(
    rb"""(?:<(?:script|link|img)\b[^>]*?\b(?:src|href)\s*=|\bfrom)\s*["']?((?:\.\./)+)""", re.I
)


def bare_definition(target: str) -> Definition:
    place = {"url": target.strip()} if is_web_address(target.strip()) else _local(target)
    rest = {
        "id": "probe",
        "name": "probe",
        "goal": "Unknown.",
        "viewport": dict(zip(("width", "height"), PageSpec.viewport, strict=True)),
        "bootMs": BOOT_MS,
        "perception": {"adapter": "dom"},
        "score": {"label": "points", "fromState": True},
        "budgets": {"gameSeconds": 60, "episodes": 1},
    }
    return Definition.parse(place | rest, "The address")


def _local(target: str) -> dict[str, str]:
    """Serves the page's folder, or as much above it as the page's own tags reach for."""
    page = _page(target)
    climbs = [len(match) // len("../") for match in _CLIMBS.findall(page.read_bytes())]
    root = page.parents[min(max(climbs, default=0), len(page.parents) - 1)]
    url = re.sub(r"[%?#]", lambda match: f"%{ord(match[0]):X}", page.as_posix())
    return {"url": url, "root": root.as_posix()}


def _page(target: str) -> Path:
    name = url2pathname(urlsplit(target).path) if target.lower().startswith("file://") else target
    try:
        path = Path(name).expanduser().resolve()
        exists = bool(name.strip()) and path.exists()
    except (OSError, ValueError, RuntimeError):
        exists = False
    if not exists:
        bare_host = re.match(r"[\w-]+(\.[\w-]+)+(/|$)|localhost\b", target) and not _is_html(
            target.split("/")[0]
        )
        hint = (
            f"Did you mean https://{target}?"
            if bare_host
            else "Give an http(s) address, a folder or an HTML file."
        )
        raise BadInput(f'There is no file or folder "{target}". {hint}')
    if path.is_file():
        if not _is_html(path.name):
            raise BadInput(f"{path} is not an HTML file. Give the game's page, or the folder that holds it.")
        return path
    pages = sorted(child for child in path.iterdir() if _is_html(child.name) and child.is_file())
    pages = [page for page in pages if page.name in INDEX_PAGES][-1:] or pages
    if len(pages) == 1:
        return pages[0]
    others = pages or sorted(path.glob("*/index.htm*"))
    hint = f", such as {others[0]}" if others else ""
    raise BadInput(f"{path} has no index.html. Name the game's page{hint}.")


def _is_html(name: str) -> bool:
    return name.lower().endswith((".html", ".htm", ".xhtml"))
