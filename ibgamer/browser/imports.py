"""Reroutes `import()`, which cannot be wrapped from inside the page; see perception/runtime/loads/jobs.js."""

import re
from collections.abc import Iterator

_GATED = b"__ibgamerImport((u,o)=>import(u,o))"
# Not a property, part of a word, or a method named `import`.
_CALL = re.compile(rb"import(?<![\w$#]import)(?<![^.]\.import)(?=\s*\((?![^()]{0,200}\)\s*\{))")
_OPENING = re.compile(rb"""["'`/]""")
_OPENING_OR_BRACE = re.compile(rb"""["'`/{}]""")
_QUOTED = re.compile(rb""""(?:[^"\\\n]++|\\\r?.)*+"|'(?:[^'\\\n]++|\\\r?.)*+'""", re.S)
_COMMENT = re.compile(rb"//[^\n]*|/\*.*?(?:\*/|\Z)", re.S)
_REGEX = re.compile(rb"/(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\])++/")
_TEMPLATE = re.compile(rb"[`}](?:[^`\\$]++|\\.|\$(?!\{))*+(?:`|(\$\{))?", re.S)
# After anything else, a slash divides. `if (a) /b/.test(c)` is misread, and rare.
_BEFORE_REGEX = re.compile(
    rb"(?:\A|[(,=:\[!&|?{};*%<>~^]|(?<!\+)\+|(?<!-)-"
    rb"|(?<![\w$.])(?:return|typeof|case|in|of|void|else|do|yield|await|throw))\s*\Z"
)


def gate_imports(source: bytes) -> bytes:
    """Leaves strings, comments and regular expressions as they are."""
    pieces, copied = [], 0
    literals = _literals(source)
    start = end = 0
    for call in _CALL.finditer(source):
        while end <= call.start():
            start, end = next(literals, (len(source), len(source)))
        if call.start() < start:
            pieces += [source[copied : call.start()], _GATED]
            copied = call.end()
    return b"".join([*pieces, source[copied:]])


def ungated(code: str) -> str:
    """Undoes `gate_imports`, so that a column in a stack trace can be counted as in the file."""
    return code.replace(_GATED.decode(), "import")


def _literals(source: bytes) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch that is not code."""
    open_braces: list[bytes] = []  # Kept only inside a template's `${`.
    at = 0
    while opening := (_OPENING_OR_BRACE if open_braces else _OPENING).search(source, at):
        mark, start, literal = opening[0], opening.start(), None
        if mark == b"{":
            open_braces.append(mark)
        elif mark == b"`" or (mark == b"}" and open_braces.pop() == b"${"):
            if (literal := _TEMPLATE.match(source, start)) and literal[1]:
                open_braces.append(literal[1])
        elif mark == b"/":
            literal = _COMMENT.match(source, start)
            if not literal and _BEFORE_REGEX.search(source[max(0, start - 200) : start].rstrip()[-12:]):
                literal = _REGEX.match(source, start)
        else:
            literal = _QUOTED.match(source, start)
        at = literal.end() if literal else start + 1
        if literal:
            yield start, at
