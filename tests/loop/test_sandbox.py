"""What a profile's scripts can and cannot do."""

import pytest

from tests.support import action, page

STILL = page("window.seen = {}; window.secret = 7")
OUTSIDE = """window document secret self console fetch XMLHttpRequest WebSocket importScripts postMessage
indexedDB caches navigator setTimeout queueMicrotask WebAssembly Worker eval performance crypto Atomics
SharedArrayBuffer FinalizationRegistry WeakRef Intl Blob"""
THREE = [action("a"), action("b"), action("c")]


def first_state(games, extractor, seed=101, **profile):
    game = games.make(STILL, profile={"extractor": extractor, **profile})
    return games.play(game, seconds=0.1, seed=seed).states[0]


def test_scripts_have_the_language_and_nothing_else(games):
    reachable = first_state(games, f"() => {OUTSIDE.split()}.filter((name) => name in globalThis)")
    assert reachable == []


@pytest.mark.parametrize(
    "escape",
    ["Function('return 1')()", "(() => {}).constructor('return 1')()", "(function* () {}).constructor('')"],
)
def test_no_code_can_be_made_from_text(games, escape):
    extractor = f"() => {{ try {{ {escape}; return 'ran'; }} catch (error) {{ return error.name; }} }}"
    assert first_state(games, extractor) == "EvalError"


def test_only_json_crosses(games):
    extractor = "() => ({nan: NaN, gone: undefined, when: new Date(), set: new Set([1]), text: 'é\\ud83d'})"
    state = first_state(games, extractor)
    assert state == {"nan": None, "when": "2026-01-01T00:00:00.000Z", "set": {}, "text": "é\ud83d"}


def test_the_extractor_has_game_time_memory_params_and_the_games_seed(games):
    extractor = """((spent) => (raw, memory, info) => ({
        ms: Date.now() - 1767225600000, calls: (memory.calls = (memory.calls ?? 0) + params.step),
        r: Math.random(),
    }))(Math.random())"""
    params = {"step": {"value": 2, "min": 0, "max": 5}}
    game = games.make(STILL, profile={"extractor": extractor, "params": params})
    expected = [
        {"ms": 0, "calls": 2, "r": 0.13846006174571812},
        {"ms": 32, "calls": 4, "r": 0.7464789927471429},
    ]
    assert games.play(game).states[:2] == expected
    assert games.play(game).states[:2] == expected


def test_a_teachers_randomness_depends_on_the_state_alone(games):
    profile = {
        "extractor": "(raw, memory, info) => ({n: (info.nowMs / 32) % 10})",
        "teacher": "() => 'abc'[Math.floor(Math.random() * 3)]",
        "actions": THREE,
    }
    game = games.make(STILL, profile=profile)
    one, other = ([seen.action for seen in games.play(game, seed=seed).trace[:20]] for seed in (1, 2))
    assert one == other
    assert one[:10] == one[10:]
    assert len(set(one)) > 1


@pytest.mark.parametrize(
    ("answer", "chosen"),
    [("'b'", "b"), ("({c: 2, b: 2, a: 1})", "b"), ("({a: -5, zzz: 9, c: 0.1, b: NaN})", "c")],
)
def test_a_teacher_answers_with_an_id_or_with_weights(games, answer, chosen):
    game = games.make(STILL, profile={"teacher": f"() => {answer}", "actions": THREE})
    assert list(games.play(game, seconds=0.1).result.totals.actions) == [chosen]


@pytest.mark.parametrize("answer", ["'zzz'", "({a: 0})", "undefined"])
def test_a_teacher_that_never_chooses_is_an_error(games, answer):
    game = games.make(STILL, profile={"teacher": f"() => {answer}", "actions": THREE})
    result = games.play(game, seconds=0.1, may_fail=True).result
    assert result.ended == "error"
    assert "v1.json: teacher" in result.error
    assert "none of the actions (a, b, c)" in result.error


@pytest.mark.parametrize(
    ("extractor", "complaint"),
    [
        ("() => 'x'.repeat(200001)", "the limit is 200000"),
        ("() => { let v = 1; for (let i = 0; i < 70; i++) v = [v]; return v; }", "more than 64 deep"),
        ("async () => ({})", "must not be async"),
    ],
)
def test_a_state_past_the_limits_is_an_extractor_error(games, extractor, complaint):
    result = games.play(
        games.make(STILL, profile={"extractor": extractor}), seconds=0.1, may_fail=True
    ).result
    assert complaint in result.error


def test_a_script_cannot_reach_the_next_episode(games):
    extractor = "() => ({games: (globalThis.games ??= []).push(0) })"
    assert [first_state(games, extractor) for _ in range(3)] == [{"games": 1}] * 3
