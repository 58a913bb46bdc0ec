"""The game's own scripts, as the browser has them. Nothing more is downloaded for this."""

import contextlib
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Error

from ibgamer.browser.stage import Stage
from ibgamer.train.visiting import inspect

_MAX_SCRIPTS = 200
_CHUNK = 2500
_MAX_STYLES = 5000
_LIBRARY = re.compile(
    r"(^|[/._-])(phaser|pixi|three|cocos2d|babylon|jquery|zepto|lodash|underscore|howler|buzz|soundmanager2?|stats"
    r"|tween(max|lite)?|gsap|box2d|ammo|cannon|matter|modernizr|polyfills?|react|vue|require|analytics|gtag)"
    r"([._-]|\d)[^/]*$|/(node_modules|bower_components|vendor)/(?!.*/examples?/)",
    re.IGNORECASE,
)
_GAME_WORDS = re.compile(
    r"score|lives|game.?over|player|enem|obstacle|collid|collision|gravity|jump|spawn|level|coin|keydown|velocity",
    re.IGNORECASE,
)
_ENGINE_WORDS = re.compile(r"shader|uniform|webgl|gl\.|deprecat|@param|@return|polyfill", re.IGNORECASE)
_BLOB = re.compile(r"[A-Za-z0-9+/=]{300,}")
_DOC_COMMENT = re.compile(r"^[ \t]*/\*.*?\*/[ \t]*$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Script:
    name: str
    source: str


async def scripts_of(stage: Stage) -> list[Script]:
    """In the order of their addresses, less the libraries that are known by name."""
    session = stage.tab.session
    parsed: list[dict[str, Any]] = []
    session.on("Debugger.scriptParsed", lambda script: parsed.append(script))
    await stage.tab.guard(stage.frame, session.send("Debugger.enable"))
    # A `debugger` statement in the game would otherwise stop it for good.
    await session.send("Debugger.setSkipAllPauses", {"skip": True})
    own = [s for s in parsed if s["url"].startswith("http") and not _LIBRARY.search(urlsplit(s["url"]).path)]
    scripts = []
    for script in sorted(own, key=lambda s: (s["url"], s["startLine"], s["startColumn"]))[:_MAX_SCRIPTS]:
        with contextlib.suppress(Error):
            reply = await session.send("Debugger.getScriptSource", {"scriptId": script["scriptId"]})
            scripts.append(Script(urlsplit(script["url"]).path, _tidy(reply["scriptSource"])))
    await session.send("Debugger.disable")
    styles = str((await inspect(stage, "motion")).get("styles", ""))
    scripts.append(Script("CSS animations and transitions", _tidy(styles)[:_MAX_STYLES]))
    return [script for script in dict.fromkeys(scripts) if script.source]


def _tidy(source: str) -> str:
    source = source.replace("__ibgamerImport((...a)=>import(...a))", "import")
    lines = (line.strip() for line in _BLOB.sub("...", source).splitlines())
    return "\n".join(re.sub(r"[ \t]{2,}", " ", line) for line in lines if line)


def excerpts(scripts: list[Script], budget: int) -> list[Script]:
    """All of them if they fit; else the pieces that speak most of a game and least of an engine."""
    if sum(len(script.source) for script in scripts) <= budget:
        return scripts
    pieces = {
        (index, number): piece
        for index, script in enumerate(scripts)
        for number, piece in enumerate(_pieces(_DOC_COMMENT.sub("", script.source)))
    }
    own = {
        place: len(_GAME_WORDS.findall(text)) - len(_ENGINE_WORDS.findall(text))
        for place, text in pieces.items()
    }

    def worth(place: tuple[int, int]) -> float:
        return own[place] + sum(own.get((place[0], place[1] + step), 0) for step in (-1, 1)) / 2

    kept, left = set(), budget
    for place in sorted(pieces, key=worth, reverse=True):
        if (left := left - len(pieces[place])) < 0:
            break
        kept.add(place)
    joined = [
        "".join(text if place in kept else "\0" for place, text in pieces.items() if place[0] == index)
        for index in range(len(scripts))
    ]
    return [
        Script(script.name, re.sub("\0+", "\n/* ... */\n", source))
        for script, source in zip(scripts, joined, strict=True)
        if source.strip("\0")
    ]


def _pieces(source: str) -> list[str]:
    """Each ends with a line, unless the lines are too long for that."""
    return re.findall(rf"(?s).{{1,{_CHUNK}}}(?:[^\n]{{0,200}}\n)?", source)
