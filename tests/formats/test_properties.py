import hashlib
import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from ibgamer.errors import BadInput
from ibgamer.files import read_json, write_json
from ibgamer.games.definition import Definition
from ibgamer.games.profile import Profile
from ibgamer.play.replay_file import Replay
from tests.formats.samples import ABSENT, GAME, PROFILE, REPLAY, changed, paths
from tests.support import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::ibgamer.errors.IbgamerWarning")

SAMPLES = {"game": (Definition, GAME), "profile": (Profile, PROFILE), "replay": (Replay, REPLAY)}
AWKWARD = [
    ABSENT,
    None,
    True,
    False,
    0,
    -1,
    1.0,
    0.5,
    1e300,
    10**30,
    "",
    " ",
    "x",
    "\ud83d",
    "\0",
    [],
    [[]],
    {},
]
TEXT = st.text(st.characters(exclude_categories=()), max_size=8).map(
    lambda text: json.loads(json.dumps(text))
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)


def schema(kind):
    return Draft202012Validator(read_json(ROOT / f"docs/schemas/{kind}.schema.json"))


def is_refused_or_survives_a_round_trip(kind, data, validator, file=None):
    model = SAMPLES[kind][0]
    try:
        record = model.parse(data, "my.json")
    except BadInput:
        return
    validator.validate(data)
    written = record.to_json()
    if file:
        write_json(file, written)
    assert model.parse(read_json(file) if file else written, "again").to_json() == written
    assert record.changed().to_json() == written
    assert kind != "profile" or len(record.hash) == 8


@pytest.mark.parametrize("kind", SAMPLES)
def test_awkward_values_in_every_field(kind):
    sample, validator = SAMPLES[kind][1], schema(kind)
    for path in paths(sample):
        for value in AWKWARD:
            is_refused_or_survives_a_round_trip(kind, changed(sample, path, value), validator)


@pytest.mark.parametrize("kind", SAMPLES)
def test_any_json_anywhere(kind, tmp_path):
    (model, sample), validator = SAMPLES[kind], schema(kind)

    @settings(max_examples=150)
    @given(st.sampled_from([*paths(sample), *model.json_keys()]), TEXT, JSON)
    def check(path, key, value):
        for data in (value, changed(sample, path, value), sample | {key: value}):
            is_refused_or_survives_a_round_trip(kind, data, validator, tmp_path / "my.json")

    check()


@pytest.mark.parametrize(
    ("kind", "path", "value"),
    [
        ("game", "goal", ABSENT),
        ("game", "id", "Not an id"),
        ("game", "viewport.width", 99),
        ("profile", "actions", []),
        ("profile", "tickMs", "32"),
        ("replay", "inputs.0.atMs", 10**12),
    ],
)
def test_the_schemas_refuse_mistakes(kind, path, value):
    assert not schema(kind).is_valid(changed(SAMPLES[kind][1], path, value))


@pytest.mark.parametrize(("kind", "pattern"), [("game", "*/game.json"), ("profile", "*/profiles/v*.json")])
@pytest.mark.filterwarnings("error::ibgamer.errors.IbgamerWarning")
def test_our_own_files_fit_the_schemas(kind, pattern):
    files = [path for root in ("library", "benchmarks/games") for path in (ROOT / root).glob(pattern)]
    assert files
    Draft202012Validator.check_schema(schema(kind).schema)
    for path in files:
        schema(kind).validate(read_json(path))
        SAMPLES[kind][0].load(path)


NORMALISE = """
const point = (p) => (p === true ? true : p ? { x: p.x, y: p.y } : undefined);
const action = (a) =>
  ({ id: a.id, description: a.description, keys: a.keys, click: point(a.click), pointer: point(a.pointer) });
const profiles = JSON.parse(require("fs").readFileSync(0, "utf8"));
for (const p of profiles) console.log(JSON.stringify([p.extractor, p.instructions, p.actions.map(action)]));
"""


def test_the_hash_is_that_of_javascripts_own_json():
    fraction = st.floats(0, 1) | st.sampled_from([0, 1, -0.0, 1e-6, 1e-7, 1.5e-7, 0.1 + 0.2])
    place = st.booleans() | st.fixed_dictionaries({"y": fraction, "x": fraction})
    text = (TEXT | st.sampled_from(['é"\\/\n\x7f\u2028', "\U0001f98a", "\ud83d"])).map("a{}".format)
    parts = {"pointer": place, "click": place, "keys": st.sampled_from([[], ["\\", "Space"]]), "own": JSON}
    actions = st.fixed_dictionaries({"description": text, "id": st.just("a")}, optional=parts)
    profiles = []

    @settings(max_examples=200)
    @given(text, text, actions)
    def collect(extractor, instructions, action):
        profiles.append(PROFILE | {"extractor": extractor, "instructions": instructions, "actions": [action]})

    collect()
    profiles.append(PROFILE)
    node = subprocess.run(["node", "-e", NORMALISE], input=json.dumps(profiles).encode(), capture_output=True)
    expected = [hashlib.sha256(line).hexdigest()[:8] for line in node.stdout.splitlines()]
    assert [Profile.parse(profile, "my.json").hash for profile in profiles] == expected


def test_the_hash_leaves_out_the_teacher_and_the_tick():
    profile = Profile.parse(PROFILE, "my.json")
    assert profile.changed(teacher="() => 1", tick_ms=500, ask_when="0").hash == profile.hash
