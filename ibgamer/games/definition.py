"""game.json: where a game is, how to start it, how to see it and how it is scored."""

from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from ibgamer.errors import BadInput
from ibgamer.games.inputs import Controls, Step, VerbName
from ibgamer.games.record import Document, Flag, Record, Seed, Text, VersionNumber, Whole, matching

MAX_GAME_SECONDS = 86400
ID_PATTERN = r"^[a-z0-9][a-z0-9-]{0,62}$"

Adapter = Literal["canvas2d", "phaser", "pixi", "cocos", "three", "pixels", "dom", "custom"]
EngineName = Literal["rules", "mlp", "laya", "jev"]
Seconds = Annotated[int, Field(ge=1, le=MAX_GAME_SECONDS), Whole]
GameId = Annotated[str, matching(ID_PATTERN, "1 to 63 of a-z, 0-9 and -, with no - at the start")]
HostName = Annotated[
    str, matching(r"^(\*\.)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?$", "a host alone, such as a.org or *.a.org")
]
Side = Annotated[int, Field(ge=100, le=4000), Whole]


def is_web_address(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def _address(url: str) -> str:
    url = url.strip()
    parts = urlsplit(url)
    if is_web_address(url):
        if not parts.hostname or parts.port == 0:
            raise ValueError(f'"{url}" names no host')
    elif len(parts.scheme) > 1:
        raise ValueError(f'"{url}" must start with http:// or https://, or be a path from the game\'s folder')
    return url


class Grid(Record):
    width: Annotated[int, Field(ge=8, le=160), Whole] = 64
    height: Annotated[int, Field(ge=4, le=160), Whole] | None = None


class Perception(Record):
    adapter: Adapter
    read: Text | None = Field(None, description="A page expression that gives the raw frame.")
    format: Text | None = Field(None, description="What `read` gives, in words.")
    script: Annotated[str, matching(r"^[^./\\:][^/\\:]*\.js$", "the bare name of a .js file")] | None = Field(
        None, description="A file in the game's folder that runs ahead of the page's scripts."
    )
    maps: bool = Field(False, description="phaser: add the tilemaps.")
    grid: Grid | None = Field(None, description="pixels: the size of the picture, in cells.")
    paths: bool = Field(False, description="canvas2d: record filled and stroked paths too.")
    offscreen: bool = Field(False, description="canvas2d: see through off-screen buffers.")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.adapter == "custom" and not self.read:
            raise ValueError('the custom adapter needs "read", a page expression that gives the frame')
        if self.adapter in ("phaser", "pixi", "cocos", "three") and self.read and not self.format:
            raise ValueError('"read" needs "format" beside it: what the expression gives, in words')
        return self

    @property
    def expression(self) -> str:
        """The page expression that gives a raw frame."""
        grid = self.grid or Grid()
        calls = {
            "canvas2d": "last",
            "phaser": f"dump({str(self.maps).lower()})",
            "pixels": f"grab({grid.width}, {grid.height or 'null'})",
        }
        return self.read or f"window.__ibgamer.{self.adapter}.{calls.get(self.adapter, 'dump()')}"


class Score(Record):
    label: Text
    expression: Text | None = Field(None, description="A page expression giving {score, over, waiting}.")
    from_state: Flag = False
    max: Annotated[float, Field(ge=0, le=1e12)] | None = Field(None, description="Reaching it wins.")

    @model_validator(mode="after")
    def _has_a_source(self) -> Self:
        if not self.expression and not self.from_state:
            raise ValueError('give "expression", or "fromState": true')
        return self


class Budgets(Record):
    game_seconds: Seconds
    episodes: Annotated[int, Field(ge=1, le=50), Whole]
    train_seconds: Seconds | None = None


class Viewport(Record):
    width: Side
    height: Side


class Config(Record):
    """A way in which the game is offered: an engine on a clock."""

    engine: EngineName
    live: Flag = False
    version: VersionNumber | None = None
    lag_ms: Annotated[float, Field(ge=0, le=1000)] | None = None

    @model_validator(mode="after")
    def _lag_needs_live(self) -> Self:
        if self.lag_ms is not None and not self.live:
            raise ValueError('"lagMs" needs "live": true')
        return self


class Definition(Document):
    """A game, as its folder's game.json describes it."""

    id: GameId
    name: Text
    description: Text | None = None
    credits: Text | None = None
    tags: list[Annotated[str, Field(min_length=1)]] = []
    url: Annotated[Text, AfterValidator(_address)] = Field(description="An address, or a path from here.")
    root: Text | None = Field(None, description="The folder to serve, when `url` is a path inside it.")
    goal: Text
    viewport: Viewport | None = None
    open: list[Step] = Field([], description="Steps on the outer page that make `frame` appear.")
    frame: Text | None = Field(None, description="The selector of the iframe that holds the game.")
    boot_ms: Annotated[int, Field(ge=0, le=30000), Whole] = 2500
    start: list[Step] = []
    resume: list[Step] = []
    click_target: Text | None = None
    page_style: Annotated[str, Field(max_length=20000)] | None = None
    animation_clock: Flag = False
    seedable: bool = True
    input: Literal["page", "trusted"] = Field("page", description="`trusted` is the browser's real input.")
    touch: Flag = Field(False, description="The page has a touch screen, and every pointer is a finger.")
    storage: dict[str, str] = Field({}, description="localStorage entries that each game starts with.")
    allow_hosts: list[HostName] = Field(
        [], description="Hosts that the page may reach directly, writes and sockets included."
    )
    skip_drawing: bool = True
    perception: Perception
    score: Score
    budgets: Budgets
    controls: Controls | None = Field(None, description="The actions to play with until there is a profile.")
    verbs: dict[VerbName, Text] = Field({}, description="Page functions that actions can call, by name.")
    fast: dict[str, Any] | None = Field(
        None, description="A build without rendering: its `url`, and any other keys in which it differs."
    )
    train_seeds: list[Seed] | None = None
    test_seeds: list[Seed] | None = None
    preferred_engine: EngineName | None = None
    configs: Annotated[list[Config], Field(min_length=1)] | None = None
    preferred_config: Config | None = None
    active_version: VersionNumber | None = None

    @model_validator(mode="after")
    def _configs_agree(self) -> Self:
        pairs = [(config.engine, config.live) for config in self.configs or []]
        if len(set(pairs)) < len(pairs):
            raise ValueError("configs lists the same engine and clock twice")
        preferred = self.preferred_config
        if pairs and preferred and (preferred.engine, preferred.live) not in pairs:
            raise ValueError("preferredConfig is not among configs")
        return self

    @classmethod
    def parse(cls, data: Any, source: str) -> Self:
        definition = super().parse(data, source)
        if definition.fast is not None:
            definition.fast_build(source)
        return definition

    def fast_build(self, source: str = "game.json") -> "Definition":
        """This game as `fast` overrides it."""
        if not self.fast:
            raise BadInput(f'{source} names no fast build. Add one, such as "fast": {{"url": "fast.html"}}.')
        if fixed := next((key for key in ("id", "fast") if key in self.fast), None):
            raise BadInput(f'{source}: fast cannot set "{fixed}". Remove it.')
        known = {key: value for key, value in self.to_json().items() if key in self.json_keys()}
        return Definition.parse(known | self.fast | {"fast": None}, f"{source}, under fast")
