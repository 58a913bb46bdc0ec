import pytest

from tests.exactness.pages import delayed
from tests.exactness.test_seeding import EPOCH

TICKER = """
let count = 0;
onmessage = ({data}) => setInterval(() => {
  postMessage([++count, performance.now(), Date.now(), Math.random(), crypto.randomUUID()]);
}, data);
"""
NESTED = """
const inner = new Worker("ticker.js");
onmessage = ({data}) => inner.postMessage(data);
inner.onmessage = ({data}) => postMessage(data);
"""
STARTS = {
    "classic": 'new Worker("lib/ticker.js")',
    "module": 'new Worker("lib/module.js", {type: "module"})',
    "blob": f"(url => [new Worker(url), URL.revokeObjectURL(url)][0])(blobUrl(`{TICKER}`))",
    "nested": 'new Worker("lib/nested.js")',
}
FILES = {"lib/ticker.js": delayed(TICKER), "lib/module.js": 'import "./ticker.js";', "lib/nested.js": NESTED}


@pytest.mark.parametrize("kind", STARTS)
def test_a_worker_has_game_time_and_seeded_randomness(pages, kind):
    script = f"""
        const worker = {STARTS[kind]};
        worker.onmessage = ({{data}}) => log([...data, Date.now()]);
        worker.postMessage(100);
        await sleep(350);
    """
    ticks = pages.log(script, files=FILES)
    assert [tick[:3] for tick in ticks] == [[n, 100 * n, EPOCH + 100 * n] for n in (1, 2, 3)]
    assert [tick[2] for tick in ticks] == [tick[-1] for tick in ticks]


def test_workers_draw_different_numbers_and_answer_in_turn(pages):
    script = """
        for (const name of "abc") {
          const worker = new Worker("lib/ticker.js");
          worker.onmessage = ({data}) => log([name, data[3]]);
          worker.postMessage(50);
        }
        await sleep(120);
    """
    names, draws = zip(*pages.log(script, files=FILES), strict=True)
    assert "".join(names) == "abcabc"
    assert len(set(draws)) == 6


def test_what_a_worker_can_do(pages):
    source = """
        importScripts("helper.js");
        addEventListener("message", ({data}) => { if (data === "throw") throw new Error("oops"); });
        onmessage = async ({data}) => {
          if (data === "throw") return;
          if (data === "close") { postMessage("last"); close(); return setTimeout(postMessage, 0, 1); }
          const text = await (await fetch("level.txt")).text();
          const part = await import("./part.js");
          postMessage([helper, text, location.pathname, name, data.byteLength, part.default]);
        };
    """
    script = """
        const worker = new Worker("lib/work.js", {name: "mine"});
        const buffer = new ArrayBuffer(8);
        worker.postMessage(buffer, [buffer]);
        log([buffer.byteLength, (await once(worker, "message")).data]);
        worker.postMessage("throw");
        log((await once(worker, "error")).message);
        worker.onmessage = ({data}) => log(data);
        worker.postMessage("close");
        await once(worker, "message"); await sleep(50);
        for (const type of ["classic", "module"])
          log((await once(new Worker("none.js", {type}), "error")).type);
        const stopped = new Worker(blobUrl("setInterval(() => postMessage(1), 10)"));
        await once(stopped, "message");
        stopped.terminate();
        stopped.onmessage = () => log("after the end");
        await sleep(50);
    """
    files = {"work.js": source, "helper.js": "helper = 7", "level.txt": "one", "part.js": "export default 3"}
    pages.like_plain(script, files={f"lib/{name}": delayed(body) for name, body in files.items()})


def test_errors_of_workers_come_in_turn(pages):
    script = """
        for (const n of [0, 1, 2, 3])
          new Worker(`bad.js?${n}`, {type: n % 2 ? "module" : "classic"}).onerror = () => log(n);
        new Worker("none.js", {type: "module"}).onerror = () => log(4);
        await sleep(20);
    """
    assert pages.log(script, files={"bad.js": delayed("throw new Error('bad')")}) == [0, 1, 2, 3, 4]


def test_a_worker_that_spins_keeps_the_page_waiting_as_long(pages):
    spinner = "onmessage = () => { for (const end = Date.now() + 20; Date.now() < end; ); postMessage(0); };"
    script = """
        const worker = new Worker("spinner.js");
        let answers = 0;
        worker.onmessage = () => worker.postMessage(++answers);
        worker.postMessage(0);
        await sleep(410);
        log(answers);
    """
    assert pages.log(script, files={"spinner.js": spinner}) == [20]


def test_an_endless_exchange_repeats_while_the_page_also_sends_on_a_timer(pages):
    echo = "onmessage = ({data}) => postMessage(data);"
    script = """
        const worker = new Worker("echo.js");
        worker.onmessage = ({data}) => data ? log(performance.now() - data) : worker.postMessage(0);
        worker.postMessage(0);
        setInterval(() => worker.postMessage(performance.now()), 5);
        await sleep(200);
    """
    delays = pages.log(script, files={"echo.js": echo})
    assert len(delays) >= 39
    assert max(delays) <= 1
