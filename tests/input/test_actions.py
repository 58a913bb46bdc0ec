"""What an action does to a page, step after step."""

import pytest

from ibgamer.play.engines import RULES
from tests.input.support import (
    BOTH_INPUTS,
    CANVAS,
    READS_LOG,
    assert_replays,
    at,
    perform,
    recorded,
    scripted,
    types,
)
from tests.support import action, page

COUNTS = "(raw, memory) => ({n: memory.n = (memory.n ?? -1) + 1})"


def only(logs, type, *fields):
    return [[[event[name] for name in fields] for event in log if event["type"] == type] for log in logs]


def test_held_keys_are_sent_as_differences(games):
    held = [["Space"], ["Space"], ["Space", "ArrowLeft"], ["ArrowLeft"], []]
    logs = perform(games, recorded(), [{"keys": keys} for keys in held])
    assert only(logs, "keydown", "code") == [[["Space"]], [], [["ArrowLeft"]], [], []]
    assert only(logs, "keyup", "code") == [[], [], [], [["Space"]], [["ArrowLeft"]]]


def test_a_standing_decision_keeps_keys_and_pointer_but_never_clicks_again(games):
    profile = {
        "extractor": COUNTS,
        "askWhen": "state.n % 3 === 0",
        "teacher": "(state) => state.n < 6 ? 'shoot' : 'press'",
        "actions": [action("shoot", click=True, keys=["a"]), action("press", pointer=True)],
    }
    logs = games.play(games.make(recorded(), perception=READS_LOG, profile=profile), seconds=0.4).raws[1:]

    def steps(type):
        return [index for index, log in enumerate(logs) if type in types(log)]

    assert (steps("click"), steps("pointerdown"), steps("pointerup")) == ([0, 3], [0, 3, 6], [0, 3])
    assert (steps("keydown"), steps("keyup")) == ([0], [6])


@pytest.mark.parametrize("kind", BOTH_INPUTS)
def test_input_arrives_before_the_next_frame_and_on_game_time(games, kind):
    script = """window.log = []; let frames = 0;
        (function loop() { frames++; requestAnimationFrame(loop); })();
        onkeydown = onpointerdown = (e) => { e.preventDefault(); log.push([frames, e.timeStamp]); };"""
    actions = [{"keys": ["a"]}, {"click": True}] * 10
    logs = perform(games, page(script, CANVAS), actions, input=kind)
    [[frame, time]] = logs[0]
    assert logs == [[[frame + 6 * step, time + 96 * step]] for step in range(20)]


@pytest.mark.parametrize("kind", BOTH_INPUTS)
def test_a_canvas_that_needs_focus_gets_it_from_a_click(games, kind):
    script = "window.log = []; c.tabIndex = 0; c.onkeydown = (e) => log.push(e.keyCode)"
    actions = [{"keys": ["a"]}, {"click": True}, {"keys": ["ArrowUp"]}]
    assert perform(games, page(script, CANVAS), actions, input=kind) == [[], [], [38]]


@pytest.mark.parametrize(("kind", "trusted"), [("page", False), ("trusted", True)])
def test_only_trusted_input_is_trusted(games, kind, trusted):
    script = "window.log = []; onkeydown = onmousedown = ontouchstart = (e) => log.push(e.isTrusted)"
    assert perform(games, page(script), [{"keys": ["a"]}, {"click": True}], input=kind) == [[trusted]] * 2


def test_play_takes_over_the_pointer_from_a_start_click(games):
    body = CANVAS + '<div id="menu" style="position:absolute;inset:0"></div>'
    script = "menu.onpointerdown = () => menu.setPointerCapture(1); menu.onclick = () => menu.hidden = true"
    logs = perform(games, recorded(body, script), [{"click": at(0.1, 0.1)}], start=[{"click": True}])
    assert only(logs, "click", "target") == [[["c"]]]


def test_form_controls_work_with_input_made_in_the_page(games):
    body = '<input id="r" type="range" style="width:200px;margin:0">'
    drag = {"drag": {"from": True, "to": at(1, 0.5)}}
    perception = {"adapter": "custom", "read": "r.value"}
    actions = [{"click": at(0, 0.5)}, {"keys": ["ArrowRight"]}, {"click": True}, drag]
    values = perform(games, page("", body), actions, clickTarget="#r", perception=perception)
    assert values == ["0", "1", "50", "100"]


@pytest.mark.parametrize("kind", BOTH_INPUTS)
def test_points_are_in_the_largest_canvas_even_below_the_fold(games, kind):
    body = '<canvas width="20" height="20"></canvas><canvas id="c" style="display:block;margin-top:900px">'
    actions = [{"click": at(0, 0)}, {"click": at(1, 1)}, {"click": True}]
    logs = perform(games, recorded(body + "</canvas>"), actions, input=kind)
    clicks = only(logs, "click", "target", "offsetX", "offsetY")
    assert clicks == [[["c", 0, 0]], [["c", 299, 149]], [["c", 150, 75]]]


def test_the_click_target_is_measured_where_it_is_now(games):
    body = CANVAS + '<p id="p" style="position:absolute;margin:0;left:0;top:200px;width:50px;height:50px">'
    html = recorded(body, "p.onclick = () => p.style.left = '100px'")
    logs = perform(games, html, [{"click": True}] * 2, clickTarget="#p")
    assert only(logs, "click", "target", "clientX") == [[["p", 25]], [["p", 125]]]


@pytest.mark.parametrize(("selector", "problem"), [("#gone", "nothing on the page"), ("a[", "not a CSS")])
def test_a_bad_click_target_is_named(games, selector, problem):
    game, engine = scripted(games, recorded(), [{"click": True}], clickTarget=selector)
    error = games.play(game, engine=engine, may_fail=True).result.error
    assert "game.json: clickTarget" in error
    assert problem in error


@pytest.mark.parametrize("kind", BOTH_INPUTS)
@pytest.mark.parametrize(
    ("part", "event"), [("click", "click"), ("pointer", "pointermove"), ("move", "mousemove")]
)
def test_a_point_comes_from_the_state(games, kind, part, event):
    profile = {
        "extractor": COUNTS,
        "teacher": "() => 'aim'",
        "actions": [action("aim", **{part: "state.n === 2 ? null : {x: state.n / 3 + 0.1, y: 0.5}"})],
    }
    game = games.make(recorded(), perception=READS_LOG, profile=profile, input=kind)
    played = games.play(game, seconds=0.128)
    assert only(played.raws[1:], event, "offsetX") == [[[20]], [[87]], [], [[199]]]
    assert_replays(games, game, played.result, RULES)


def test_a_drag_is_aimed_and_a_game_that_polls_sees_it_pass(games):
    script = """window.log = []; let x = null;
        onpointerdown = onpointermove = (e) => { if (e.buttons) x = e.offsetX; };
        onpointerup = () => { x = null; };
        (function loop() { if (x !== null) log.push(x); requestAnimationFrame(loop); })();"""
    drag = {"from": "({x: state.from, y: 0.3})", "to": "({x: 7, y: 1})"}
    profile = {
        "extractor": "() => ({from: 0.1})",
        "teacher": "() => 'go'",
        "actions": [action("go", drag=drag)],
    }
    game = games.make(page(script, CANVAS), perception=READS_LOG, profile=profile)
    played = games.play(game, seconds=0.1)
    assert played.raws[1:] == [[20, 80, 140, 199]] * 2
    assert_replays(games, game, played.result, RULES)


@pytest.mark.parametrize("kind", BOTH_INPUTS)
def test_look_is_unbounded_under_pointer_lock(games, kind):
    script = """window.log = []; c.onclick = () => c.requestPointerLock();
        document.onpointerlockchange = () => log.push(document.pointerLockElement?.id ?? "free");
        onmousemove = (e) => document.pointerLockElement && log.push([e.movementX, e.movementY]);
        onkeydown = () => document.exitPointerLock();"""
    looks = [{"dx": 900, "dy": -5}, {"dx": 900}, "({dx: 1e9, dy: 2.4})"]
    actions = [{"click": True}, *({"look": look} for look in looks), {"keys": ["q"]}]
    logs = perform(games, page(script, CANVAS), actions, input=kind)
    assert logs == [["c"], [[900, -5]], [[900, 0]], [[10000, 2]], ["free"]]


@pytest.mark.parametrize("kind", BOTH_INPUTS)
def test_look_stops_at_the_edge_without_a_lock(games, kind):
    logs = perform(games, recorded(), [{"move": True}, {"look": {"dx": 900}}], input=kind)
    assert only(logs, "mousemove", "clientX") == [[[140]], [[399]]]
