import uuid

import pytest

EPOCH = 1767225600000
FIRST_DRAWS = {
    101: [0.13846006174571812, 0.7464789927471429, 0.8191394300665706],
    202: [0.6274520722217858, 0.7027780411299318, 0.18081809300929308],
    303: [0.5054422379471362, 0.4731316801626235, 0.10570146841928363],
}


@pytest.mark.parametrize("seed", FIRST_DRAWS)
def test_math_random_gives_the_check_values(pages, seed):
    game = pages.game("log([Math.random(), Math.random(), Math.random()])")
    assert pages.games.play(game, seed=seed).last["log"] == [FIRST_DRAWS[seed]]


def test_crypto_has_a_stream_of_its_own(pages):
    first, draw, text, error = pages.log("""
        log([...crypto.getRandomValues(new Uint8Array(4))]);
        log(seen.draws[0]);
        log(crypto.randomUUID());
        try { crypto.getRandomValues(new Float32Array(1)); } catch (error) { log(error.name); }
    """)
    assert int.from_bytes(bytes(first), "little") == 0x2978761D
    assert draw == FIRST_DRAWS[101][0]
    assert uuid.UUID(text).version == 4
    assert error == "TypeMismatchError"


def test_each_document_starts_the_stream_afresh(pages):
    script = "Math.random(); log(add('iframe').contentWindow.Math.random())"
    assert pages.log(script) == FIRST_DRAWS[101][:1]


def test_a_game_that_is_not_seedable_keeps_real_randomness(pages):
    game = pages.game("log(Math.random())", seedable=False)
    assert pages.games.play(game).last["log"] != pages.games.play(game).last["log"]


def test_a_page_loads_at_the_epoch_however_slowly(pages):
    script = """
        await once(window, "load");
        log([Date.now(), +new Date(), performance.timeOrigin, performance.now()]);
        log(new Date().getTimezoneOffset());
        log([Date().slice(0, 24), new Intl.DateTimeFormat("en-US").format()]);
    """
    files = {"slow.js": lambda _: pages.server.closing.wait(0.3) or ""}
    assert pages.log(script, '<script src="slow.js"></script>', files=files) == [
        [EPOCH, EPOCH, EPOCH, 16],
        0,
        ["Thu Jan 01 2026 00:00:00", "1/1/2026"],
    ]


@pytest.mark.parametrize(("boot_ms", "frames"), [(0, 1), (100, 8), (2500, 158)])
def test_boot_is_whole_frames_and_one_more(pages, boot_ms, frames):
    script = "for (window.count = 0; ; count++) await frame();"
    read = {"adapter": "custom", "read": "[count, performance.now()]"}
    played = pages.games.play(pages.game(script, bootMs=boot_ms, perception=read), seconds=0.1)
    assert played.raws[0] == [frames, 16 + 16 * frames]


def test_a_sixtieth_of_a_second_never_falls_on_the_end_of_a_step(pages):
    script = "window.count = 0; setInterval(() => count++, 1000 / 60); await sleep(900);"
    read = {"adapter": "custom", "read": "[performance.now() - 16, count]"}
    counts = dict(pages.games.play(pages.game(script, perception=read)).raws)
    assert (counts[400], counts[432]) == (23, 25)
