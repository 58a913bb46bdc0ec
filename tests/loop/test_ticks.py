"""The tick loop: when it observes, asks and ends."""

import pytest

from ibgamer.play.engines import IDLE, RANDOM
from ibgamer.play.player import Pacing
from tests.support import action, page

CLOCK = page("(function frame() { window.seen = {ms: performance.now()}; requestAnimationFrame(frame); })()")
KEYS = page("""
window.seen = {events: []};
for (const type of ["keydown", "keyup"]) addEventListener(type, (e) => seen.events.push(`${type} ${e.key}`));
""")
A_AND_B = [action("wait"), action("a", keys=["a"]), action("b", keys=["b"])]


def times(played):
    return [seen.game_ms for seen in played.trace]


def asked_at(played):
    return [seen.game_ms for seen in played.trace if seen.action is not None]


@pytest.mark.parametrize(
    ("tick", "pacing", "gap"), [(96, None, 96), (16, None, 32), (96, Pacing(tick_ms=16), 16)]
)
def test_a_paused_tick_is_at_least_32_ms_unless_one_is_asked_for(games, tick, pacing, gap):
    played = games.play(games.make(CLOCK, profile={"tickMs": tick}), pacing=pacing)
    assert times(played) == list(range(0, 1000 + gap, gap))[: len(played.trace)]
    assert 1000 <= played.result.totals.game_ms < 1000 + gap
    assert (played.result.ended, played.result.totals.steps) == ("time-up", len(played.trace) - 1)


def test_the_score_is_read_at_every_observation_and_after_the_frame(games):
    perception = {"adapter": "custom", "read": "window.order = (window.order ?? '') + 'r'"}
    score = {"label": "reads", "expression": "({score: (window.order += 's').length / 2})"}
    played = games.play(games.make(CLOCK, perception=perception, score=score))
    assert played.raws[2] == "rsrsr"
    assert played.result.score == len(played.trace)


@pytest.mark.parametrize(("extra", "ended", "score"), [({}, "game-over", 5), ({"max": 3}, "won", 3)])
def test_a_game_ends_when_it_is_over_or_at_its_top_score(games, extra, ended, score):
    html = page("window.score = 0; setInterval(() => { score++; window.over = score >= 5 ? 1 : 0; }, 100)")
    expression = {"label": "points", "expression": "({score, over: window.over})", **extra}
    result = games.play(games.make(html, score=expression)).result
    assert (result.ended, result.score) == (ended, score)


def test_the_score_may_come_from_the_state(games):
    extractor = "(raw, memory, info) => ({score: info.nowMs / 32, over: info.nowMs >= 320})"
    game = games.make(CLOCK, score={"label": "steps", "fromState": True}, profile={"extractor": extractor})
    result = games.play(game).result
    assert (result.ended, result.score) == ("game-over", 10)


def test_deciding_on_change_ignores_counters_and_waits_no_longer_than_max_hold(games):
    extractor = "(raw, memory, info) => ({frameCount: info.nowMs, damage: info.nowMs >= 160})"
    profile = {"extractor": extractor, "decideOn": "change", "tickMs": 96, "maxHoldMs": 320}
    played = games.play(games.make(CLOCK, profile=profile))
    assert times(played)[:4] == [0, 32, 64, 96]
    assert asked_at(played) == [0, 160, 480, 800]


def test_ask_when_asks_first_and_on_a_throw_and_keeps_the_keys_between(games):
    profile = {
        "extractor": "(raw, memory, info) => ({ms: info.nowMs})",
        "askWhen": "state.ms === 320 || (state.ms === 640 && state.no.field)",
        "teacher": "({ms}) => ms === 0 ? 'a' : ms === 320 ? 'b' : 'wait'",
        "actions": A_AND_B,
    }
    played = games.play(games.make(KEYS, profile=profile))
    assert asked_at(played) == [0, 320, 640]
    assert played.raws[9]["events"] == ["keydown a"]
    assert played.last["events"] == ["keydown a", "keyup a", "keydown b", "keyup b"]
    assert [note.count for note in played.result.noted("askWhen-error")] == [1]


def test_a_frame_with_no_state_is_counted_and_never_asked_about(games):
    read = "(() => { if (seen.ms > 200 && seen.ms < 260) throw new Error('torn'); return seen; })()"
    played = games.play(games.make(CLOCK, perception={"adapter": "custom", "read": read}))
    torn = [seen for seen in played.trace if "extractorError" in seen.state]
    assert [(seen.state, seen.action) for seen in torn] == [('{"extractorError":"Error: torn"}', None)] * 2
    assert [(note.detail, note.count) for note in played.result.noted("read-error")] == [("Error: torn", 2)]


def mulberry32(state):
    while True:
        state = (state + 0x6D2B79F5) % 2**32
        t = (state ^ state >> 15) * (state | 1) % 2**32
        t ^= (t + (t ^ t >> 7) * (t | 61)) % 2**32
        yield (t ^ t >> 14) / 2**32


@pytest.mark.parametrize(("seed", "start"), [(101, 101 ^ 0x5BD1E995), (0x5BD1E995, 1)])
def test_random_play_follows_the_formats_generator(games, seed, start):
    played = games.play(games.make(KEYS, profile={"actions": A_AND_B}), engine=RANDOM, seed=seed)
    chosen = [seen.action for seen in played.trace[:-1]]
    assert chosen == [int(value * 3) for value, _ in zip(mulberry32(start), chosen, strict=False)]


def test_idle_play_sends_nothing_whatever_the_first_action_is(games):
    played = games.play(games.make(KEYS, profile={"actions": A_AND_B[1:]}), engine=IDLE)
    assert played.last == {"events": []}


def test_the_digest_follows_frames_and_scores_but_not_the_profile(games):
    html = page("window.seen = {n: Math.random()}")
    plain = games.play(games.make(html)).result.digest
    assert games.play(games.make(html, profile={"extractor": "() => 7"})).result.digest == plain
    assert games.play(games.make(html), seed=202).result.digest != plain
    assert games.play(games.make(html + "<script>window.score = 1</script>")).result.digest != plain
