"""Pictures of a game's sprites, cut from their source images: they need no drawing."""

import base64
import binascii
import json
import re
from collections.abc import Collection, Iterable, Mapping

from ibgamer.browser.bundle import bundle
from ibgamer.browser.stage import Stage

MAX_CROPS = 60
_MAX_NAME = 100
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_PNG = b"\x89PNG\r\n\x1a\n"


async def crops(
    stage: Stage, keys: Iterable[str] | None = None, limit: int = MAX_CROPS, *, known: Collection[str] = ()
) -> dict[str, bytes]:
    """A PNG for each key, by default those of the current frame that are not `known`.

    A key is canvas2d's `s`, Phaser's `tex` or `tex#frame`, or the `tex` of something that PixiJS shows now.
    One whose image is gone, tainted or was never drawn is left out.
    """
    config = {"keys": None if keys is None else list(keys), "limit": limit, "known": list(known)}
    found, _ = await stage.evaluate("sprites", f"({bundle('probe/sprites.js')})({json.dumps(config)})")
    pictures = {key: _decode(text) for key, text in found.items()} if isinstance(found, dict) else {}
    return {key: picture for key, picture in pictures.items() if picture.startswith(_PNG)}


def _decode(text: object) -> bytes:
    try:
        return base64.b64decode(str(text))
    except (binascii.Error, ValueError):
        return b""


def file_names(pictures: Mapping[str, bytes]) -> dict[str, str]:
    """A safe name for each key, distinct even where file names ignore case."""
    names: dict[str, str] = {}
    for key in pictures:
        stem = re.sub(r"[^A-Za-z0-9_-]+", "_", key)[:_MAX_NAME].lstrip("-") or "_"
        taken = {name.lower() for name in names.values()}
        while f"{stem.lower()}.png" in taken or _DEVICE.fullmatch(stem):
            stem += "_"
        names[key] = f"{stem}.png"
    return names
