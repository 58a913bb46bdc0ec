"""Events made in the page, our real input and plain Playwright's must all look alike."""

from itertools import pairwise

import pytest

from ibgamer.keys import KEYS
from tests.input.support import BOTH_INPUTS, CANVAS, assert_same, at, in_plain_browser, perform, recorded

# The canvas is 200 by 100, at (40, 20).
SMALL_SCREEN = CANVAS + "<style>canvas { touch-action: none }</style>"


def assert_alike(games, html, actions, moves):
    expected = in_plain_browser(html, moves)
    assert all(expected)
    for kind in BOTH_INPUTS:
        assert_same(perform(games, html, actions, input=kind), expected, kind)


def test_every_key_name(games):
    # Playwright's ControlOrMeta differs by system. In this order no two neighbours are one key.
    names = sorted(set(KEYS) - {"ControlOrMeta"}, key=lambda name: (name in "\r:", len(name), name))
    assert all(KEYS[one].code != KEYS[other].code for one, other in pairwise(names))

    def switch(before, name):
        return lambda tab: (before and tab.keyboard.up(before), tab.keyboard.down(name))

    moves = [switch(before, name) for before, name in zip([None, *names], names, strict=False)]
    assert_alike(games, recorded(), [{"keys": [name]} for name in names], moves)


@pytest.mark.parametrize("modifier", ["Shift", "Control", "Alt"])
def test_keys_under_a_modifier(games, modifier):
    names = ["KeyJ", "Digit1", "ArrowLeft", "Space"]
    actions = [{"keys": [modifier, *names[: count + 1]]} for count in range(len(names))]
    moves = [lambda tab, name=name: tab.keyboard.down(name) for name in [modifier, *names]]
    assert_alike(games, recorded(), [{"keys": [modifier]}, *actions], moves)


@pytest.mark.parametrize(
    "script",
    ["", "c.onpointerdown = (e) => e.preventDefault()", "c.onpointerdown = (e) => c.setPointerCapture(1)"],
    ids=["plain", "cancelled", "captured"],
)
def test_the_mouse(games, script):
    steps = [
        ({"move": at(0.1, 0.1)}, lambda tab: tab.mouse.move(60, 30)),
        ({"click": True}, lambda tab: tab.mouse.click(140, 70)),
        ({"pointer": at(0.2, 0.2)}, lambda tab: (tab.mouse.move(80, 40), tab.mouse.down())),
        ({"pointer": at(0.9, 0.9)}, lambda tab: tab.mouse.move(220, 110)),
        ({}, lambda tab: tab.mouse.up()),
        ({"look": {"dx": 100}}, lambda tab: tab.mouse.move(320, 110)),
        (
            {"drag": {"from": at(0.1, 0.1), "to": at(0.7, 0.7)}},
            lambda tab: (
                tab.mouse.move(60, 30),
                tab.mouse.down(),
                tab.mouse.move(180, 90, steps=3),
                tab.mouse.up(),
            ),
        ),
        (
            {"keys": ["Shift"], "click": at(0.3, 0.3)},
            lambda tab: (tab.keyboard.down("Shift"), tab.mouse.click(100, 50)),
        ),
    ]
    html = recorded(script=script)
    actions, moves = zip(*steps, strict=True)
    expected = in_plain_browser(html, moves)
    for kind in BOTH_INPUTS:
        logs = perform(games, html, actions, input=kind)
        # A new tab's mouse may or may not count as over its corner, so Playwright's first move varies.
        assert [event["movementX"] for event in logs[0][-2:]] == [0, 0]
        assert_same(logs[1:], expected[1:], kind)


@pytest.mark.parametrize(
    "script",
    ["c.ontouchstart = (e) => e.preventDefault()", "c.ontouchmove = (e) => e.preventDefault()"],
    ids=["all-cancelled", "taps-click"],
)
def test_a_finger(games, script):
    drag = {"drag": {"from": at(0.1, 0.1), "to": at(0.7, 0.7)}}
    actions = [
        {"click": True},
        {"click": True},
        {"pointer": at(0.2, 0.2)},
        {"pointer": at(0.9, 0.9)},
        {},
        drag,
    ]
    html = recorded(SMALL_SCREEN, script)
    made, real = (perform(games, html, actions, touch=True, input=kind) for kind in BOTH_INPUTS)
    assert made == real
    assert [event["touches"] for event in made[0] if event["type"] == "touchstart"] == [[[0, 140, 70, "c"]]]
    assert ("click" in [event["type"] for event in made[0]]) == ("touchmove" in script)


def test_a_tap_is_playwrights(games):
    html = recorded(SMALL_SCREEN)
    [expected] = in_plain_browser(html, [lambda tab: tab.touchscreen.tap(140, 70)], touch=True)
    [made] = perform(games, html, [{"click": True, "touch": True}])

    def outline(log):
        kept = [event for event in log if event["class"] != "MouseEvent" or event["detail"]]
        return [
            (event["type"], event["target"], event.get("clientX"), event.get("touches")) for event in kept
        ]

    assert outline(made) == outline(expected)


def test_typing_tabbing_and_submitting(games):
    form = """<form id=f onsubmit="return false"><input id=i><button id=b>Go</button>
        <input id=k type=checkbox></form>"""
    names = ["a", "b", "Backspace", "Enter", "Tab", "Space", "x", "Enter", "Tab", "Space", "x"]

    def switch(before, name):
        return lambda tab: (before and tab.keyboard.up(before), tab.keyboard.down(name))

    moves = [switch(before, name) for before, name in zip([None, *names], names, strict=False)]
    assert_alike(games, recorded(form, "i.focus(); log = []"), [{"keys": [name]} for name in names], moves)
