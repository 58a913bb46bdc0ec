"""Scripts and pages that fail end their own episode, with an error that says who is to blame."""

import pytest

from ibgamer.play.pool import LocalPool
from tests.cli.support import ibgamer
from tests.support import Games, page

SEEN = page("seen = {}")
FOR_EVER = "(() => { for (;;); })()"
HEAP = "for (const all = []; ; ) all.push(new Array(1e6).fill(0.5));"
BUFFERS = "for (const all = []; ; ) all.push(new Uint8Array(1e7).fill(1));"


@pytest.fixture(scope="module")
def own_pool(_clean_environment):
    """Its browser is killed again and again."""
    with LocalPool(1) as pool:
        yield pool


@pytest.fixture
def error_of(tmp_path, own_pool, monkeypatch):
    def error_of(html=SEEN, limits=None, **changes):
        for name, value in (limits or {}).items():
            monkeypatch.setenv(f"IBGAMER_{name}", str(value))
        games = Games(tmp_path, own_pool)
        result = games.play(games.make(html, **changes), may_fail=True).result
        assert result.ended == "error"
        return result.error

    return error_of


@pytest.mark.parametrize(
    ("script", "source"),
    [
        ("extractor", f"() => {FOR_EVER}"),
        ("extractor", FOR_EVER),
        ("extractor", "() => { const again = () => Promise.resolve().then(again); again(); return 1; }"),
        ("extractor", f"() => ({{ get x() {{ return {FOR_EVER}; }} }})"),
        ("teacher", "() => { (async () => { for (;;) await 0; })(); return 'wait'; }"),
        ("askWhen", FOR_EVER),
    ],
)
def test_a_script_that_never_ends(error_of, script, source):
    error = error_of(profile={script: source}, limits={"SCRIPT_SECONDS": 1})
    assert f"v1.json: {script}: ran for over 1 s" in error


@pytest.mark.parametrize("source", [HEAP, BUFFERS], ids=["heap", "buffers"])
def test_eating_memory(error_of, source):
    limits = {"MEMORY_MB": 500, "SCRIPT_SECONDS": 100, "HANG_SECONDS": 100}
    error = error_of(profile={"extractor": f"() => {{ {source} }}"}, limits=limits)
    assert "v1.json: extractor: it used over 500 MB" in error


@pytest.mark.parametrize(
    ("html", "changes"),
    [
        (page(FOR_EVER), {}),
        (page("setTimeout(async () => { for (;;) await 0; }, 200)"), {}),
        (page(f"onkeydown = () => {FOR_EVER}"), {"start": [{"press": ["x"]}]}),
        (SEEN, {"score": {"label": "points", "expression": FOR_EVER}}),
    ],
    ids=["loading", "playing", "starting", "expression"],
)
def test_a_page_that_hangs(error_of, html, changes):
    assert "The page hung: it did not answer for 1 s" in error_of(html, {"HANG_SECONDS": 1}, **changes)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"profile": {"extractor": "(raw) => raw.a.b"}}, "v1.json: extractor: it never worked: TypeError"),
        ({"profile": {"extractor": "function f() { f(); }"}}, "extractor: it never worked: RangeError"),
        ({"profile": {"extractor": "() => 'x'.repeat(200000)"}}, "the limit is 200000"),
        (
            {"profile": {"teacher": "() => 'fly'"}},
            'v1.json: teacher: it never worked: TypeError: it answered "fly"',
        ),
        (
            {"score": {"label": "x", "expression": "gone.score"}},
            "game.json: score: it never worked: Reference",
        ),
        ({"score": {"label": "x", "expression": "12"}}, "not an object such as"),
        ({"perception": {"adapter": "custom", "read": "gone"}}, "game.json: perception: it never worked"),
        ({"perception": {"adapter": "custom", "read": "'x'.repeat(2e6)"}}, "the limit is 2000000"),
    ],
)
def test_a_part_that_never_worked(error_of, changes, words):
    assert words in error_of(**changes)


def test_one_failed_episode_does_not_stop_the_others(games):
    # Math.random starts under 0.2 for seed 101 alone.
    script = f"seen = 1; score = 4; if (Math.random() < 0.2) setTimeout(() => {{ {BUFFERS} }}, 200)"
    options = ["--seeds", "202,101,303", "--jobs", 1, "--json"]
    done = ibgamer("play", games.make(page(script)).folder, *options, IBGAMER_MEMORY_MB=500)
    assert [episode["ended"] for episode in done.json["episodes"]] == ["time-up", "error", "time-up"]
    assert (done.code, done.json["mean"], done.err.count("\n")) == (1, 4, 1)
    assert done.err.startswith("error (seed 101): The page used over 500 MB")
