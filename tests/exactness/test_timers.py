import heapq
import itertools
import json
import random


def test_tasks_and_microtasks_keep_their_order(pages):
    pages.like_plain("""
        for (const name of ["a", "b"]) setTimeout(() => {
          log(name);
          Promise.resolve().then(() => log(`${name}1`)).then(() => log(`${name}3`));
          queueMicrotask(() => log(`${name}2`));
        });
        setTimeout((...args) => log(args), "20", 1, 2);
        setTimeout("log('text')", 30);
        setTimeout(function () { "use strict"; log(this === window); }, 40);
        clearInterval(setTimeout(() => log("cancelled")));
        for (const delay of [-5, NaN, null]) setTimeout(() => log(`${delay}`), delay);
        await sleep(60);
        await new Promise((done) => {
          let count = 0;
          const id = setInterval(() => { log(++count); if (count === 3) done(clearInterval(id)); }, 5);
        });
        await sleep(40);
    """)


def test_frames_and_idle_callbacks(pages):
    pages.like_plain("""
        const times = [];
        requestAnimationFrame((time) => {
          times.push(time);
          cancelAnimationFrame(doomed);
          queueMicrotask(() => log("microtask"));
          requestAnimationFrame((next) => log(["next frame", next > time]));
        });
        const doomed = requestAnimationFrame(() => log("cancelled"));
        requestAnimationFrame((time) => log(["same frame", time === times[0]]));
        await frame(); await frame();
        cancelIdleCallback(requestIdleCallback(() => log("cancelled")));
        const deadline = await new Promise((done) => requestIdleCallback(done));
        while (deadline.timeRemaining() > 0);
        log(deadline.didTimeout);
    """)


def test_clearing_every_timer_leaves_frames_alone(pages):
    pages.like_plain("""
        const framed = frame();
        for (let id = setTimeout(() => log("timer")) + 10; id > 0; id--) clearTimeout(id);
        await framed;
        const slept = sleep(5);
        for (let id = 0; id < 20; id++) cancelAnimationFrame(id);
        log(await slept.then(() => "both ran"));
    """)


def test_messages_to_oneself(pages):
    pages.like_plain("""
        const {port1, port2} = new MessageChannel();
        const sent = {n: 1};
        port2.postMessage(sent); sent.n = 2; port2.postMessage(sent);
        await sleep(20);
        port1.onmessage = ({data}) => { log(data); queueMicrotask(() => log("microtask")); };
        log("started");
        await once(port1, "message"); await once(port1, "message");
        postMessage("hello", "*");
        const {data, source, origin} = await once(window, "message");
        log([data, source === window, origin === location.origin]);
        log(await scheduler.postTask(() => "task", {delay: 5}));
        log((await once(AbortSignal.timeout(5), "abort")).target.reason.name);
    """)


def test_loops_that_await_without_a_delay_let_time_pass(pages):
    pages.like_plain("""
        const {port1, port2} = new MessageChannel();
        port1.start();
        const waits = {
          timer: () => sleep(0),
          port: () => { port2.postMessage(0); return once(port1, "message"); },
          window: () => { postMessage(0); return once(window, "message"); },
          blob: () => new Blob(["x"]).text(),
          frame,
        };
        for (const [name, wait] of Object.entries(waits)) {
          let rang = false;
          setTimeout(() => { rang = true; }, 40);
          while (!rang) await wait();
          log(name);
        }
    """)


def test_a_loop_that_spins_on_the_time_ends(pages):
    pages.like_plain("""
        for (const now of [() => performance.now(), Date.now, () => +new Date()]) {
          const began = now();
          while (now() - began < 40);
          const spun = now();
          await frame();
          log([spun - began >= 40, now() >= spun]);
        }
        for (const began = Date.now(); Date.now() - began < 20; ) await null;
    """)


def test_nested_timers_wait_four_milliseconds_from_the_seventh(pages):
    script = "for (let i = 0; i < 9; i++) { await sleep(0); log(performance.now() - 16); }"
    assert pages.log(script) == [0, 0, 0, 0, 0, 0, 4, 8, 12]


def test_marks_and_measures(pages):
    assert pages.log("""
        performance.mark("a"); await sleep(100); performance.mark("b"); await sleep(50);
        const forms = [["a", "b"], ["a"], [], [undefined, "b"], [{start: "b"}], [{start: "a", duration: 7}]];
        log(forms.map((form) => performance.measure("m", ...form).duration));
        log(performance.getEntriesByType("mark").map((mark) => mark.startTime));
    """) == [[100, 150, 166, 116, 50, 7], [16, 116]]


def test_an_event_keeps_the_time_at_which_it_happened(pages):
    script = """
        const key = await once(window, "keydown"), pressed = performance.now();
        await sleep(30);
        const own = new Event("own");
        dispatchEvent(own);
        await sleep(100);
        log([key.timeStamp - pressed, own.timeStamp - pressed]);
    """
    assert pages.log(script, start=[{"press": ["Space"]}]) == [[0, 30]]


def test_dates_behave_as_dates(pages):
    pages.like_plain("""
        class Later extends Date {}
        log([new Later() instanceof Date, new Date().constructor === Date]);
        log([Date.name, Date.length, typeof Date()]);
        log([new Date(5).getTime(), Date.UTC(2000, 1), Date.parse("2001-01-01"), `${new Date(undefined)}`]);
    """)


def random_program(chance, names, depth=0):
    """A list of [kind, name, delay, what its callback does]."""
    steps = []
    for _ in range(chance.randint(0, 3) if depth else 25):
        kind = chance.choice(["timeout", "timeout", "interval", "frame", "clear"])
        name = chance.randrange(60) if kind == "clear" else next(names)
        inner = random_program(chance, names, depth + 1) if depth < 2 and kind != "clear" else []
        steps.append([kind, name, chance.choice([4, 16, 32, chance.randint(4, 120)]), inner])
    return steps


def model(program):
    """The earliest callback runs first, and the oldest among equals. An interval runs three times."""
    queue, latest, cleared, log, ids = [], {}, set(), [], itertools.count()

    def perform(steps, now):
        for step in steps:
            kind, name, delay, _ = step
            if kind == "clear":
                cleared.add(latest.get(name))
            else:
                latest[name] = next(ids)
                due = now // 16 * 16 + 16 if kind == "frame" else now + delay
                heapq.heappush(queue, (due, latest[name], 3 if kind == "interval" else 1, step))

    perform(program, 16)
    while queue:
        now, id, runs, step = heapq.heappop(queue)
        if id not in cleared:
            if runs > 1:
                heapq.heappush(queue, (now + step[2], id, runs - 1, step))
            log.append([step[1], now])
            perform(step[3], now)
    return log


def test_random_timer_programs_follow_the_model(pages):
    programs = [random_program(random.Random(seed), itertools.count()) for seed in range(40)]
    script = """
        const logs = PROGRAMS.map((program) => {
          const ran = [], cancels = {};
          const perform = (steps) => steps.forEach(([kind, name, delay, inner]) => {
            if (kind === "clear") return cancels[name]?.();
            let runs = 0;
            const call = () => {
              if (++runs === 3) clearInterval(id);
              ran.push([name, performance.now()]);
              perform(inner);
            };
            const set = {timeout: setTimeout, interval: setInterval, frame: requestAnimationFrame}[kind];
            const id = set(call, delay);
            cancels[name] = () => (kind === "frame" ? cancelAnimationFrame : clearTimeout)(id);
          });
          perform(program);
          return ran;
        });
        await sleep(1200);
        logs.forEach(log);
    """
    assert pages.log(script.replace("PROGRAMS", json.dumps(programs))) == [model(one) for one in programs]
