import re

import pytest

from ibgamer.errors import BadInput, IbgamerWarning
from ibgamer.games.definition import Definition
from ibgamer.games.profile import Profile
from ibgamer.play.replay_file import Replay
from tests.formats.samples import ABSENT, GAME, PROFILE, REPLAY, changed, value_at

pytestmark = pytest.mark.filterwarnings("error::ibgamer.errors.IbgamerWarning")

PIXELS = GAME | {"perception": {"adapter": "pixels", "grid": {"width": 64, "height": 48}}}
SAMPLES = {
    "game": (Definition, GAME),
    "pixels": (Definition, PIXELS),
    "profile": (Profile, PROFILE),
    "replay": (Replay, REPLAY),
}
REQUIRED = {
    "game": "id name url goal perception perception.adapter score score.label budgets budgets.gameSeconds "
    "budgets.episodes viewport.width configs.0.engine start.2.click.x",
    "profile": "version createdAt origin extractor instructions actions actions.0.id actions.0.description "
    "tickMs plan.slots tests.0.window tests.0.ticks tests.0.expect results.mean results.scores "
    "results.gameSeconds results.measuredAt",
    "replay": "game seed digest observed inputs inputs.0.atMs",
}


def parse(kind, path, value):
    model, sample = SAMPLES[kind]
    return model.parse(changed(sample, path, value), "my.json")


def refusal(kind, path, value):
    with pytest.raises(BadInput, match=r"^my\.json") as caught:
        parse(kind, path, value)
    return str(caught.value)


def as_shown(path):
    return re.sub(r"\.(\d+)", r"[\1]", path)


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_file_with_every_field_is_written_back_unchanged(kind):
    model, sample = SAMPLES[kind]
    assert model.parse(sample, "my.json").to_json() == {"format": 1, **sample}


@pytest.mark.parametrize(("kind", "path"), [(k, path) for k in REQUIRED for path in REQUIRED[k].split()])
@pytest.mark.parametrize("nothing", [ABSENT, None], ids=["absent", "null"])
def test_a_missing_field_is_named(kind, path, nothing):
    assert refusal(kind, path, nothing) == f"my.json: {as_shown(path)} is missing."


def test_defaults():
    game = Definition.parse({key: GAME[key] for key in REQUIRED["game"].split() if "." not in key}, "")
    assert (game.boot_ms, game.seedable, game.animation_clock, game.input) == (2500, True, False, "page")
    assert (game.start, game.resume, game.tags, game.viewport, game.configs) == ([], [], [], None, None)
    profile = Profile.parse({key: PROFILE[key] for key in REQUIRED["profile"].split() if "." not in key}, "")
    assert (profile.decide_on, profile.max_hold_ms, profile.tests) == ("tick", 800, [])
    assert (profile.lag_aware, profile.live_only, profile.teacher) == (False, False, None)
    assert parse("pixels", "perception.grid", ABSENT).perception.expression.endswith("pixels.grab(64, null)")


@pytest.mark.parametrize(
    ("kind", "path", "low", "high"),
    [
        ("game", "budgets.gameSeconds", 1, 86400),
        ("game", "budgets.trainSeconds", 1, 86400),
        ("game", "budgets.episodes", 1, 50),
        ("game", "viewport.width", 100, 4000),
        ("game", "viewport.height", 100, 4000),
        ("game", "bootMs", 0, 30000),
        ("game", "activeVersion", 1, 1_000_000),
        ("game", "score.max", 0, 10**12),
        ("game", "start.0.waitMs", 0, 20000),
        ("game", "start.1.advanceMs", 0, 60000),
        ("game", "start.2.click.x", 0, 1),
        ("game", "configs.0.version", 1, 1_000_000),
        ("game", "configs.1.lagMs", 0, 1000),
        ("pixels", "perception.grid.width", 8, 160),
        ("pixels", "perception.grid.height", 4, 160),
        ("profile", "version", 1, 1_000_000),
        ("profile", "parent", 1, 1_000_000),
        ("profile", "tickMs", 10, 5000),
        ("profile", "maxHoldMs", 10, 10000),
        ("profile", "plan.slots", 2, 16),
        ("profile", "plan.slotMs", 10, 1000),
        ("profile", "actions.2.pointer.y", 0, 1),
    ],
)
def test_limits_of_numbers(kind, path, low, high):
    for allowed in (low, high, float(high)):
        assert value_at(parse(kind, path, allowed).to_json(), path) == allowed
    for value, limit in ((low - 1, low), (high + 1, high)):
        assert re.search(
            rf"{re.escape(as_shown(path))} should be .* {limit}; it is {value}\.", refusal(kind, path, value)
        )
    for wrong in (str(low), True, 10**400):
        assert as_shown(path) in refusal(kind, path, wrong)


@pytest.mark.parametrize(
    ("kind", "path", "value", "words"),
    [
        ("game", "id", "Coin Cave", "id should be 1 to 63 of a-z, 0-9 and -"),
        ("game", "id", "-cave", "no - at the start"),
        ("game", "id", "a" * 64, "1 to 63"),
        ("game", "id", "cave\n", "1 to 63"),
        ("game", "name", " \n", "name: must not be blank"),
        ("game", "name", 2048, "name should be text, in quotes; it is 2048"),
        ("game", "url", "ftp://games.test/", "must start with http:// or https://"),
        ("game", "url", "https://", "names no host"),
        ("game", "url", "http://games.test:port/", "url: Port"),
        ("game", "tags", [""], "tags[0]"),
        ("game", "bootMs", 1.5, "bootMs should be a whole number"),
        ("game", "seedable", "no", "seedable should be true or false"),
        ("game", "pageStyle", "a" * 20001, "at most 20000"),
        ("game", "trainSeeds", [-1], "trainSeeds[0]"),
        ("game", "preferredEngine", "rule", 'Did you mean "rules"?'),
        ("game", "perception.adapter", "canvas", 'Did you mean "canvas2d"?'),
        ("game", "perception.format", ABSENT, '"read" needs "format"'),
        ("game", "perception", {"adapter": "custom"}, 'needs "read"'),
        ("game", "perception.script", "../hook.js", "the bare name of a .js file"),
        ("game", "score", {"label": "coins"}, 'give "expression", or "fromState": true'),
        ("game", "start.1.press", "Space", "start[1].press should be a list"),
        ("game", "start.1.press", ["space"], 'no key named "space". Did you mean "Space"?'),
        ("game", "start.2.hold", ["Up"], 'start[2].hold[0]: there is no key named "Up". Did you mean "Arr'),
        ("game", "start.0.click", "here", "start[0].click should be true or a point"),
        ("game", "configs", [], "configs should have at least 1"),
        ("game", "configs.0", {"engine": "laya", "live": True}, "same engine and clock twice"),
        ("game", "configs.0.lagMs", 40, '"lagMs" needs "live": true'),
        ("game", "preferredConfig", {"engine": "rules"}, "preferredConfig is not among configs"),
        ("game", "allowHosts", ["https://a.test/"], "allowHosts[0] should be a host alone"),
        ("game", "storage", {"level": 3}, "storage.level should be text"),
        ("game", "format", 2, "Upgrade ibgamer"),
        ("profile", "actions", [], "at least 1"),
        ("profile", "actions", [{"id": f"a{n}", "description": "x"} for n in range(33)], "at most 32"),
        ("profile", "actions.1.id", "WAIT", 'two actions have the id "WAIT"'),
        ("profile", "actions.1.id", "go left", "actions[1].id should be 1 to 40 letters"),
        ("profile", "actions.1.id", "a" * 41, "1 to 40"),
        ("profile", "actions.1.drag", {"from": True, "to": True}, "a drag cannot be combined"),
        ("profile", "decideOn", "changes", 'Did you mean "change"?'),
        ("profile", "teacher", "() => import('x')", 'teacher: a script cannot contain the word "import"'),
        ("profile", "extractor", "0" * 500_001, "the limit is 500,000"),
        ("profile", "tests.0.ticks", [-1], "tests[0].ticks[0]"),
        ("profile", "params", {"lead": {"value": 3, "min": 0, "max": 2}}, "params.lead: value 3 is not"),
        ("profile", "params", {"a b": {"value": 1, "min": 0, "max": 2}}, "params.a b should be a JavaScript"),
        ("replay", "digest", "xyz", "16 hex digits"),
        ("replay", "observed", [[5, 1]], "must start at 0 ms"),
        ("replay", "observed", [[0, 10**9]], "longer than a game can be"),
        ("replay", "inputs.0.after", 9, "not in the order"),
    ],
    ids=lambda value: "absent" if value is ABSENT else str(value)[:24],
)
def test_a_wrong_value_is_explained(kind, path, value, words):
    assert words in refusal(kind, path, value)


@pytest.mark.parametrize("value", [False, 1, "true", [], None])
def test_only_true_counts_in_a_flag(value):
    assert parse("game", "animationClock", value).animation_clock is False
    assert parse("profile", "lagAware", value).lag_aware is False


def test_an_unknown_key_is_kept_and_the_nearest_is_named():
    with pytest.warns(IbgamerWarning, match=r'my.json: unknown key "start\[0\].advanceMS".*"advanceMs"'):
        game = parse("game", "start.0.advanceMS", 5)
    assert game.changed(name="Other").to_json()["start"][0]["advanceMS"] == 5


def test_a_misspelt_required_key_is_pointed_out():
    data = changed(PROFILE, "tickMs", ABSENT) | {"tickMS": 32}
    with pytest.raises(BadInput, match=r'tickMs is missing. Is "tickMS" meant to be it'):
        Profile.parse(data, "my.json")


def test_a_schema_reference_earns_no_warning():
    assert parse("game", "$schema", "game.schema.json").to_json()["$schema"] == "game.schema.json"


def test_many_problems_make_one_short_message():
    with pytest.raises(BadInput) as caught:
        Definition.parse({}, "my.json")
    assert str(caught.value).splitlines()[-2:] == ["  perception is missing.", "  and 2 more"]


def test_another_kind_of_file_is_not_taken_for_a_broken_replay():
    with pytest.raises(BadInput, match=r"game.json is not a replay"):
        Replay.parse(GAME, "game.json")
