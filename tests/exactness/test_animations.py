import pytest

STAGE = """
<style>
  @keyframes slide { from { left: 0 } to { left: 160px } }
  #box { position: absolute; left: 0; width: 10px; height: 10px }
  #box.marked::after { content: "x"; animation: slide 50ms }
</style>
<div id="box"></div>
"""
WATCH = """
for (const kind of ["animation", "transition"]) for (const name of ["run", "start", "end", "cancel"]) {
  addEventListener(kind + name, (event) => log([
    event.type, event.animationName ?? event.propertyName, event.pseudoElement, event.target.id,
    name === "cancel" || Math.round(event.elapsedTime * 1000),
  ]), true);
}
await frame();
"""


def test_css_animations_send_their_events(pages):
    script = """
        box.style.animation = "slide 50ms 20ms 2 forwards";
        await once(box, "animationend");
        log(box.offsetLeft);
        box.style.animation = "none"; box.offsetLeft; box.style.animation = "slide 60s";
        await once(box, "animationstart");
        box.style.animation = "none";
        await once(box, "animationcancel");
        box.className = "marked";
        await once(box, "animationend");
        const other = add("div", {style: "animation: slide 30ms"});
        log((await once(other, "webkitAnimationEnd")).type);
        await sleep(50);
    """
    pages.like_plain(WATCH + script, STAGE)


def test_transitions_send_their_events(pages):
    script = """
        box.offsetLeft;
        box.style.cssText = "transition: width 50ms 20ms; width: 50px";
        await once(box, "transitionend"); await sleep(50);
        log(box.offsetWidth);
        box.style.cssText += "transition: width 60s; width: 90px";
        await once(box, "transitionstart");
        box.style.display = "none";
        await once(box, "transitioncancel");
    """
    pages.like_plain(WATCH + script, STAGE)


def test_web_animations(pages):
    script = """
        const moving = box.animate({left: ["0px", "80px"]}, {duration: 60, fill: "both"});
        moving.onfinish = () => log(["finish", box.offsetLeft]);
        moving.oncancel = () => log("cancel");
        await moving.ready;
        await moving.finished; log(moving.playState);
        await once(moving, "finish");
        moving.reverse(); await once(moving, "finish");
        moving.playbackRate = 1; moving.play(); moving.pause(); moving.currentTime = 30;
        await sleep(80); log([moving.playState, box.offsetLeft]);
        moving.finish(); await once(moving, "finish");
        moving.cancel(); await once(moving, "cancel");
        box.style.animation = "slide 30ms";
        const [styled] = box.getAnimations();
        styled.onfinish = () => log("styled");
        await once(styled, "finish"); await sleep(100);
        add("div", {style: "height: 900px; animation: slide linear; animation-timeline: scroll()"});
        await frame(); await frame(); await frame();
    """
    pages.like_plain(script, STAGE)


def test_an_animation_is_where_game_time_says(pages):
    script = """
        await frame();
        box.style.animation = "slide 160ms linear 3";
        box.onanimationiteration = (event) => log(event.elapsedTime);
        await frame(); await frame(); log(box.offsetLeft);
        box.style.animationPlayState = "paused"; await sleep(160); log(box.offsetLeft);
        box.style.animationPlayState = "running"; await once(box, "animationend"); log(performance.now());
    """
    assert pages.log(script, STAGE) == [32, 32, 0.16, 0.32, 32 + 160 + 480]


@pytest.mark.parametrize(("animation_clock", "left"), [(False, 80), (True, 0)])
def test_wait_ms_moves_animations_alone_unless_they_are_on_the_clock(pages, animation_clock, left):
    script = "await once(window, 'keydown'); box.style.animation = 'slide 320ms linear'; await sleep(50);"
    read = {"adapter": "custom", "read": "({log: [box.offsetLeft, performance.now()]})"}
    start = [{"press": ["Space"], "waitMs": 160}]
    game = pages.game(script, STAGE, perception=read, start=start, animationClock=animation_clock)
    assert pages.twice(game).raws[0]["log"] == [left, 32]


def test_svg_animations_follow_game_time(pages):
    body = """<svg><rect id="bar" width="9" height="9">
        <animate id="move" attributeName="x" from="0" to="310" dur="310ms" fill="freeze"/></rect></svg>"""
    script = """
        move.addEventListener("endEvent", () => log(performance.now() - 16));
        await sleep(161); log(Math.round(bar.x.animVal.value));
        await sleep(300); log(bar.x.animVal.value);
    """
    assert pages.log(script, body) == [160, 320, 310]


def test_observers_report_changes(pages):
    script = """
        let heard;
        const next = () => new Promise((done) => { heard = done; });
        const sizes = new ResizeObserver(([entry]) => heard(log(entry.contentRect.width)));
        sizes.observe(box); await next();
        await sleep(0); box.style.width = "30px"; await next();
        new IntersectionObserver(([entry]) => heard(log(entry.isIntersecting))).observe(box); await next();
        box.style.left = "900px"; await next();
    """
    pages.like_plain(script, STAGE)
