"""Joins the modules of perception/ into the single scripts that a page or a worker is given.

It knows two forms, `import { a } from "./x.js"` and `export` on a declaration, so playing needs no Node.
"""

import re
from functools import cache
from pathlib import Path

from ibgamer.files import DATA

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
# Games declare their own `Map` or `Event`, and the sandbox deletes most of these.
_BUILT_INS = """AbortController AnimationEvent AnimationPlaybackEvent Array Atomics Blob Boolean DOMException
DOMRect DOMRectReadOnly Element Error Event EventTarget Int32Array JSON KeyboardEvent Map Math MessageEvent
MessagePort MouseEvent Node Number Object PointerEvent Promise Proxy Range RangeError ReadableStream Reflect
Set String Symbol Text TextDecoder Touch TouchEvent TransitionEvent TypeError URL Uint8Array
WeakMap WeakRef WeakSet"""


@cache
def bundle(entry: str) -> str:
    """A function expression that calls the `main` of `entry`, a path under perception/."""
    names: dict[Path, str] = {}
    parts = [f'"use strict";\nconst {{ {", ".join(_BUILT_INS.split())} }} = globalThis;']

    def include(path: Path) -> str:
        if path not in names:
            names[path] = f"module{len(names)}"
            source = _IMPORT.sub(
                lambda match: f"const {match[1]} = {include((path.parent / match[2]).resolve())};",
                path.read_text(encoding="utf-8"),
            )
            exported = ", ".join(name for _, name in _EXPORT.findall(source))
            body = _EXPORT.sub(r"\1", source)
            parts.append(f"const {names[path]} = (() => {{\n{body}\nreturn {{ {exported} }};\n}})();")
        return names[path]

    main = include((DATA / "perception" / entry).resolve())
    return "function (config) {\n" + "\n".join(parts) + f"\nreturn {main}.main(config);\n}}"
