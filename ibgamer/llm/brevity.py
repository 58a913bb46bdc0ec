"""Fits frames into a prompt: as changes from one to the next, with long lists cut short."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from PIL import Image

from ibgamer.llm.render import compact

_LIST_CAPS = (200, 80, 40, 20, 10, 4)
_MAX_SIDE = 900


def shrunk(value: Any, budget: int) -> str:
    text = compact(value)
    for cap in _LIST_CAPS:
        if len(text) <= budget:
            return text
        text = compact(_capped(value, cap))
    return text if len(text) <= budget else f"{text[:budget]}..."


def _capped(value: Any, cap: int) -> Any:
    if isinstance(value, dict):
        return {key: _capped(item, cap) for key, item in value.items()}
    if isinstance(value, list):
        rest = [f"... {len(value) - cap} more"] if len(value) > cap else []
        return [_capped(item, cap) for item in value[:cap]] + rest
    return f"{value[: cap * 20]}..." if isinstance(value, str) and len(value) > cap * 20 else value


def readable(raw: Any) -> Any:
    """A frame of the pixels adapter gets its cells as rows of runs; any other stays as it is."""
    if not (isinstance(raw, dict) and isinstance(raw.get("px"), str) and isinstance(raw.get("w"), int)):
        return raw
    rows = re.findall(f".{{{3 * min(160, max(1, raw['w']))}}}", raw["px"])
    runs = ([(cell, len(list(run))) for cell, run in groupby(re.findall("...", row))] for row in rows)
    return raw | {
        "px": [" ".join(f"{cell}*{size}" if size > 1 else cell for cell, size in row) for row in runs]
    }


def changes(before: Any, after: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from changes(before.get(key), after.get(key), f"{path}.{key}".lstrip("."))
        return
    options: list[list[tuple[str, Any]]] = [[(path, after)]]
    if isinstance(before, list) and isinstance(after, list):
        if len(before) == len(after):
            pairs = enumerate(zip(before, after, strict=True))
            options.append([change for index, pair in pairs for change in changes(*pair, f"{path}[{index}]")])
        else:
            old, new = {compact(item) for item in before}, {compact(item) for item in after}
            gone = [item for item in before if compact(item) not in new]
            options.append([(path, {"removed": gone, "added": [x for x in after if compact(x) not in old]})])
    yield from min(options, key=lambda option: len(compact(option)))


def film(frames: Sequence[tuple[str, Any]], budget: int, *, keep_end: bool = False) -> str:
    """Labelled frames as lines: one whole, then changes. Those that do not fit go from the other end."""
    values = [readable(value) for _, value in frames]

    def whole(index: int) -> str:
        return f"{frames[index][0]} {shrunk(values[index], budget // 2)}"

    def changed(index: int) -> str:
        paths = dict(changes(values[index - 1], values[index]))
        if "" in paths and paths[""] == values[index]:
            return f"{frames[index][0]} {shrunk(values[index], budget // 4)}"
        return frames[index][0] + (f" changed {shrunk(paths, budget // 4)}" if paths else " same")

    if not frames:
        return "(none)"
    lines: list[str] = []
    left = budget - len(whole(len(frames) - 1 if keep_end else 0))
    for index in range(len(frames) - 1, 0, -1) if keep_end else range(1, len(frames)):
        line = changed(index)
        if (left := left - len(line)) < 0:
            break
        lines.append(line)
    return "\n".join([whole(len(frames) - 1 - len(lines)), *lines[::-1]] if keep_end else [whole(0), *lines])


def as_png(picture: bytes) -> bytes:
    """No larger than a model needs."""
    image = Image.open(io.BytesIO(picture)).convert("RGB")
    image.thumbnail((_MAX_SIDE, _MAX_SIDE))
    image.quantize().save(png := io.BytesIO(), "PNG")
    return png.getvalue()
