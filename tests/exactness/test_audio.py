from tests.exactness.pages import delayed, wav

FILES = {"beep.wav": delayed(wav(0.1)), "long.wav": delayed(wav(0.6))}


def test_the_audio_clock_is_game_time(pages):
    script = """
        const context = new AudioContext();
        await sleep(500); log(context.currentTime);
        await context.suspend(); await sleep(500); log([context.state, context.currentTime]);
        await context.resume();
        const buffer = await context.decodeAudioData(await (await fetch("beep.wav")).arrayBuffer());
        const source = new AudioBufferSourceNode(context, {buffer, playbackRate: 0.5});
        source.connect(context.destination); source.start(0.75);
        await once(source, "ended"); log(context.currentTime);
        const tone = context.createOscillator();
        tone.start(); tone.stop(1.5);
        await once(tone, "ended"); log(context.currentTime);
    """
    assert pages.log(script, files=FILES) == [0.5, ["suspended", 0.5], 0.95, 1.5]


def test_a_sound_loads_plays_and_ends(pages):
    script = """
        const sound = new Audio("beep.wav");
        for (const type of "loadedmetadata canplay canplaythrough play playing pause ended".split(" "))
          sound.addEventListener(type, () => log(type));
        await once(sound, "canplaythrough");
        await sound.play();
        await once(sound, "ended");
        log([sound.duration, sound.currentTime, sound.paused, sound.ended]);
    """
    pages.like_plain(script, files=FILES)


def test_a_sound_ends_after_its_length(pages):
    script = """
        const sound = add("audio", {src: "long.wav", autoplay: true});
        for (const type of ["playing", "timeupdate", "ended"])
          sound.addEventListener(type, () => log([type, performance.now() - 16]));
        await sleep(1000);
    """
    updates = [["timeupdate", ms] for ms in (250, 500, 600)]
    assert pages.log(script, files=FILES) == [["playing", 0], *updates, ["ended", 600]]


def test_sounds_that_fail_or_are_not_preloaded_hold_nothing_up(pages):
    script = """
        log((await once(new Audio("missing.wav"), "error")).target.error.code);
        const listed = add("audio", {innerHTML: "<source src='missing.wav'>"});
        log((await once(listed.firstChild, "error")).type);
        const lazy = Object.assign(new Audio("beep.wav"), {preload: "none"});
        await sleep(50); log(lazy.readyState);
        lazy.play(); await once(lazy, "ended"); log(lazy.preload);
    """
    pages.like_plain(script, files=FILES)


def test_every_way_to_make_a_sound_loads_in_turn(pages):
    script = """
        await frame();
        const first = new Audio("beep.wav"), built = document.createElement("audio");
        built.append(Object.assign(document.createElement("source"), {src: "long.wav"}));
        const sounds = [first, first.cloneNode(), built];
        sounds.forEach((sound, n) => { sound.oncanplaythrough = () => log([n, performance.now()]); });
        await sleep(50);
    """
    assert pages.log(script, files=FILES) == [[0, 32], [1, 32], [2, 32]]
