import socket

import pytest

from tests.exactness.pages import delayed, png

ADD_WASM = bytes.fromhex("0061736d0100000001070160027f7f017f030201000707010361646400000a09010700200020016a0b")
FILES = {
    "level.json": delayed('{"walls": 3}'),
    "tile.png": delayed(png()),
    "part.js": delayed("log(document.currentScript.src.split('?')[1])"),
    "module.js": delayed("import size from './size.js'; export default size"),
    "size.js": delayed("export default 5"),
    "look.css": delayed("body { width: 50px }"),
    "add.wasm": delayed((200, {"Content-Type": "application/wasm"}, ADD_WASM)),
}
LOADERS = """
const loaders = {
  fetch: async (n) => (await (await fetch(`level.json?${n}`)).json()).walls,
  stream: async (n) => (await (await fetch(`level.json?s${n}`)).body.getReader().read()).value.length,
  xhr: async (n) => {
    const request = new XMLHttpRequest();
    request.open("GET", `level.json?x${n}`); request.send();
    return (await once(request, "load")).target.responseText;
  },
  image: async (n) => (await once(Object.assign(new Image(), {src: `tile.png?${n}`}), "load")).type,
  markup: async (n) =>
    (await once(add("p", {innerHTML: `<img src="tile.png?m${n}">`}).firstChild, "load")).type,
  bitmap: async (n) => (await createImageBitmap(await (await fetch(`tile.png?b${n}`)).blob())).width,
  script: async (n) => (await once(add("script", {src: `part.js?${n}`}), "load")).type,
  style: async (n) => (await once(add("link", {rel: "stylesheet", href: `look.css?${n}`}), "load")).type,
  module: async (n) => (await import(`./module.js?${n}`)).default,
  wasm: async (n) =>
    (await WebAssembly.instantiateStreaming(fetch(`add.wasm?${n}`))).instance.exports.add(n, 2),
  reader: async (n) => {
    const reader = new FileReader();
    reader.readAsText(new Blob([n]));
    return (await once(reader, "load")).target.result;
  },
  missing: async (n) => [(await fetch("none")).status, (await once(add("img", {src: "none"}), "error")).type],
};
await sleep(100);
"""


def test_each_kind_of_download_gives_what_it_should(pages):
    script = "for (const [name, load] of Object.entries(loaders)) log([name, await load(1)]);"
    played = pages.like_plain(LOADERS + script, files=FILES)
    assert set(played.last["at"]) == {116}


def test_downloads_in_mid_play_land_in_one_order_and_take_no_game_time(pages):
    script = """
        const all = [1, 2].flatMap((n) =>
          Object.entries(loaders).map(([name, load]) => load(n).then(() => log(name))));
        await Promise.all(all);
    """
    assert set(pages.twice(pages.game(LOADERS + script, files=FILES)).last["at"]) == {116}


def test_what_the_markup_loads_comes_in_one_order(pages):
    body = "".join(
        f'<script async src="part.js?{n}"></script><img src="tile.png?{n}" onload="log({n})">'
        for n in range(4)
    )
    log = pages.log("await once(window, 'load'); log('load');", body, files=FILES)
    assert log == ["0", "1", "2", "3", 0, 1, 2, 3, "load"]


def test_a_chain_of_loads_ends_within_the_boot(pages):
    script = "for (let n = 0; n < 5; n++) { await fetch(`level.json?${n}`); await frame(); } log('ready');"
    assert pages.twice(pages.game(script, files=FILES, bootMs=80)).raws[0]["log"] == ["ready"]


def test_the_states_of_a_request(pages):
    script = """
        for (const path of ["level.json", "abort"]) {
          const request = new XMLHttpRequest();
          for (const type of ["readystatechange", "loadstart", "load", "abort", "error", "loadend"])
            request.addEventListener(type, () => log([type, request.readyState]));
          request.open("GET", path); request.send();
          if (path === "abort") request.abort();
          else await once(request, "loadend");
          await sleep(10);
        }
        const stop = new AbortController(), stopped = fetch("level.json", {signal: stop.signal});
        stop.abort();
        log(await stopped.catch((error) => error.name));
    """
    pages.like_plain(script, files=FILES)


def test_a_request_times_out_on_game_time_only(pages):
    script = """
        const request = new XMLHttpRequest();
        request.open("GET", "slow"); request.timeout = 20; request.send();
        request.onload = request.ontimeout = (event) => log([event.type, request.timeout]);
        await sleep(100);
    """
    assert pages.log(script, files={"slow": lambda _: pages.server.closing.wait(0.2) or ""}) == [["load", 20]]


def test_a_module_that_awaits_at_its_top_level(pages):
    files = {"waits.js": "await fetch('level.json'); await sleep(30); export default 'ready'", **FILES}
    pages.like_plain("log((await import('./waits.js')).default)", files=files)


def test_indexed_db(pages):
    script = """
        await frame();
        const opening = indexedDB.open("saves");
        opening.onupgradeneeded = () => log(opening.result.createObjectStore("slots").name);
        await once(opening, "success");
        const store = (mode) => opening.result.transaction("slots", mode).objectStore("slots");
        for (const n of [1, 2, 3]) await once(store("readwrite").put(n * n, n).transaction, "complete");
        log((await once(store().getAll(), "success")).target.result);
        log(await indexedDB.databases());
    """
    assert set(pages.like_plain(script).last["at"]) == {32}


def test_a_long_poll_is_waited_for_once(pages):
    script = """
        for (const n of [1, 2]) { fetch(`poll?${n}`); await sleep(50); }
        const request = new XMLHttpRequest();
        request.open("GET", "poll"); request.timeout = 300; request.send();
        request.ontimeout = () => log([performance.now() - 16, request.readyState]);
        await once(request, "loadend");
    """
    game = pages.game(script, files={"poll": lambda _: pages.server.closing.wait() and None})
    played = pages.games.play(game)
    assert played.last["log"] == [[400, 4]]
    assert [(note.detail, note.count) for note in played.result.noted("late-download")] == [("poll", 1)]


def test_a_big_file_is_waited_for_while_bytes_arrive(pages):
    body = png(400)

    def trickle(request):
        request.send_response(200)
        request.send_header("Content-Type", "image/png")
        request.send_header("Content-Length", str(len(body)))
        request.end_headers()
        for part in range(13):
            pages.server.closing.wait(0.5)
            request.wfile.write(body[len(body) * part // 13 : len(body) * (part + 1) // 13])

    script = """
        await frame();
        log([(await once(add("img", {src: "big"}), "load")).target.width, performance.now()]);
    """
    assert pages.games.play(pages.game(script, files={"big": trickle})).last["log"] == [[400, 32]]


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def test_a_refused_socket_fails_in_its_turn(pages, closed_port):
    script = f"""
        await frame();
        for (let n = 0; n < 2; n++) {{
          const socket = new WebSocket("ws://127.0.0.1:{closed_port}");
          log(socket.readyState);
          socket.onerror = () => log("error");
          const {{code, wasClean}} = await once(socket, "close");
          log([code, wasClean, socket.readyState]);
        }}
        log((await once(new EventSource("none"), "error")).target.readyState);
    """
    assert set(pages.like_plain(script).last["at"]) == {32}


def test_a_game_that_keeps_reconnecting_is_exact(pages, closed_port):
    script = f"""
        for (let n = 0; n < 60; n++) {{
          await once(new WebSocket("ws://127.0.0.1:{closed_port}"), "close");
          await sleep(10);
        }}
        log(performance.now() - 16);
    """
    assert pages.log(script) == [600]
