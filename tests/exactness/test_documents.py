"""Frames that share the clock, and what a document brings with it: policy, storage, dialogs, errors."""

import base64
import hashlib

import pytest

from tests.exactness.pages import HELPERS, delayed, document, png
from tests.exactness.test_seeding import EPOCH

BUSY_FRAME = """<!doctype html>
<style>@keyframes a { to { opacity: 0 } } p { animation: a 20ms infinite }</style>
<p id="text">x</p><script>
  setInterval(() => parent.ticks++, 5);
  new ResizeObserver(() => {}).observe(text);
  text.onanimationiteration = () => { fetch("slow"); new Blob(["x"]).text(); parent.iterated(); };
</script>"""


def test_a_blank_frame_has_game_time(pages):
    script = """
        await sleep(100);
        const inner = add("iframe").contentWindow;
        await new Promise((done) => inner.setTimeout(done, 50));
        log([+new inner.Date(), Date.now(), inner.fetch("/") instanceof inner.Promise]);
    """
    assert pages.log(script) == [[EPOCH + 150, EPOCH + 150, True]]


@pytest.mark.parametrize("leave", ["inner.remove()", "inner.src = 'empty.html'"])
def test_a_frame_that_is_gone_leaves_the_clock(pages, leave):
    script = f"""
        await frame();
        window.ticks = 0;
        const inner = add("iframe", {{src: "busy.html"}});
        await new Promise((done) => {{
          window.iterated = () => {{ window.iterated = () => {{}}; {leave}; done(); }};
        }});
        if (inner.isConnected) await once(inner, "load");
        const before = ticks;
        await sleep(200);
        log(ticks - before);
    """
    pages.like_plain(script, files={"busy.html": BUSY_FRAME, "empty.html": "", "slow": delayed("")})


def test_a_frames_loads_and_animations_are_on_game_time(pages):
    inner = """<style>@keyframes a { to { opacity: 0 } }</style><body><script>setTimeout(() => {
        const tell = 'parent.log(parent.performance.now())';
        document.body.innerHTML = `<img src="tile.png" onload="${tell}" style="animation: a 32ms">`;
        onanimationend = () => eval(tell);
    }, 48)</script>"""
    script = "await frame(); add('iframe', {src: 'inner.html'}).contentWindow.Date; await sleep(200);"
    assert pages.log(script, files={"inner.html": inner, "tile.png": delayed(png())}) == [80, 112]


def test_messages_between_frames_come_in_turn_and_name_their_source(pages):
    inner = (
        "<script>onmessage = ({data, source}) => source.postMessage([data, source === parent], '*')</script>"
    )
    script = """
        await once(window, "load"); await frame();
        for (const n of [1, 2]) {
          frames[0].postMessage(n, "*");
          const {data, source} = await once(window, "message");
          log([data, source === frames[0]]);
        }
        postMessage("own", "*");
        log((await once(window, "message")).source === window);
    """
    played = pages.like_plain(script, '<iframe src="inner.html"></iframe>', files={"inner.html": inner})
    assert set(played.last["at"]) == {32}


def test_a_refresh_header_acts_on_game_time(pages):
    files = {"next.html": document("log(Math.floor((Date.now() % 10000) / 100))")}
    assert pages.log("await sleep(9000)", files=files, headers={"Refresh": "2; URL='next.html'"}) == [20]


def sha256(source):
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"


@pytest.mark.parametrize("by_header", [False, True])
def test_a_strict_policy_with_integrity_and_trusted_types(pages, by_header):
    late = "import('./part.js').then((part) => log(part.default))"
    main = f"""run(async () => {{
        log((await import("./part.js")).default);
        const policy = trustedTypes.createPolicy("game", {{createScriptURL: (url) => url}});
        log((await once(new Worker(policy.createScriptURL("worker.js")), "message")).data);
        const late = add("script", {{integrity: "{sha256(late)}", src: policy.createScriptURL("late.js")}});
        await Promise.race([once(late, "load"), once(late, "error")]);
        await sleep(50);
    }})"""
    policy = "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'; trusted-types game"
    meta = "" if by_header else f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
    html = f"""<!doctype html>{meta}<body><script src="helpers.js"></script>
        <script src="main.js" integrity="{sha256(main)}"></script>"""
    files = {"helpers.js": HELPERS, "main.js": main, "late.js": late, "part.js": "export default 1"}
    files |= {"worker.js": "postMessage(2)"}
    files[""] = (200, {"Content-Security-Policy": policy} if by_header else {}, html)
    assert pages.like_plain("", files=files).last["log"] == [1, 2, 1]


def test_nothing_is_left_from_the_last_game(pages):
    script = """
        log([localStorage.length, sessionStorage.length, document.cookie, name, await caches.keys()]);
        log([await indexedDB.databases(), await (await fetch("cookie")).text()]);
        localStorage.best = sessionStorage.best = window.name = "9";
        document.cookie = "best=9; max-age=999";
        await (await caches.open("files")).put("a", new Response("a"));
        await once(indexedDB.open("saves"), "success");
    """
    files = {"cookie": lambda request: (200, {"Set-Cookie": "id=1"}, request.headers.get("Cookie", ""))}
    pages.like_plain(script, files=files)


def test_each_game_starts_from_the_saved_one(pages):
    assert pages.log("log(localStorage.level++)", storage={"level": "3"}) == [3]


def test_dialogs_are_dismissed(pages):
    script = "await sleep(50); log([alert('a') ?? null, confirm('b'), prompt('c')]); await sleep(50);"
    notes = pages.like_plain(script).result.noted("dialog")
    assert [note.detail for note in notes] == ["alert(a)", "confirm(b)", "prompt(c)"]


def test_a_games_own_exceptions_are_recorded_and_play_goes_on(pages):
    script = """
        onerror = (message) => log(message);
        let count = 0;
        const id = setInterval(() => { if (++count === 2) clearInterval(id); throw new Error("tick"); }, 5);
        while (count < 2) await sleep(5);
        requestAnimationFrame(() => { throw new TypeError("frame"); });
        await frame();
        Promise.reject(new Error("promise"));
        log((await once(window, "unhandledrejection")).reason.message);
    """
    notes = pages.like_plain(script).result.noted("game-error")
    counts = {note.detail: note.count for note in notes}
    assert counts == {"Error: tick": 2, "TypeError: frame": 1, "Error: promise": 1}
