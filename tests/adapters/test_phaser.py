import pytest

from tests.adapters import engines

MAP = {"tileW": 16, "tileH": 16, "grid": [[0, -1, 1], [1, 1, -1]]}
HERO = {"tex": "sheet", "x": 40, "y": 50, "frame": 1, "w": 16, "h": 16, "v": [0, 0], "name": "hero"}
BLOCK = {"tex": "block", "w": 32, "h": 8, "a": 30, "tint": "#ff8000"}
MODULE = "import * as Phaser from './engine.js'; start(Phaser)"
SOWN = """(() => {
  const Generator = Phaser.RandomDataGenerator ?? Phaser.Math.RandomDataGenerator;
  const sownBy = (value) => {
    const own = new Generator([String(value)]);
    return Array.from({ length: 99 }, () => own.frac());
  };
  return { drawn, fromPage: randoms.some((value) => sownBy(value).includes(drawn[0])) };
})()"""
RECORD = (
    "const own = Math.random; window.randoms = []; Math.random = () => (randoms.push(own()), randoms.at(-1));"
)


@pytest.mark.parametrize(
    ("version", "renderer"),
    [("2.6.2", "WEBGL"), ("2.20.2", "CANVAS"), ("3.90.0", "CANVAS"), ("4.3.0", "WEBGL")],
)
def test_lists_objects_and_tilemaps(games, version, renderer):
    game = engines.make(games, engines.phaser_files(version, renderer), "phaser", maps=True)
    first, *_, last = engines.play_both_ways(games, game)

    hero, block, text = first["objects"]
    assert first["version"] == version
    if version.startswith("2"):
        assert (hero, block) == ({"type": "0", **HERO}, {"type": "0", "x": 110, "y": 25, **BLOCK})
    else:
        assert (hero, block) == ({"type": "Sprite", **HERO}, {"type": "Image", "x": 10, "y": 5, **BLOCK})
    assert (text["text"], text["x"], text["y"], "tex" in text) == ("Score 7", 5, 200, False)
    assert first["maps"] == [{"name": "layer", **MAP}]
    assert last["objects"][0]["v"] == [60, 0]
    assert last["objects"][0]["x"] > 45


@pytest.mark.parametrize("version", engines.PHASER)
def test_sows_the_generator_from_the_seed_whatever_the_adapter(games, version):
    contents = engines.phaser_files(version) | {"record.js": RECORD}
    game = engines.make(games, contents, "custom", read=SOWN, script="record.js")
    one, other = (games.play(game, seed=seed, seconds=0.03).last for seed in (101, 202))
    assert one["fromPage"]
    assert other["fromPage"]
    assert one["drawn"] != other["drawn"]


def test_a_module_build_is_found_and_sown(games):
    contents = engines.files("phaser3.js", MODULE, "phaser3/dist/phaser.esm.min.js")
    read = "({ ...__ibgamer.phaser.dump(false, true), drawn })"
    game = engines.make(games, contents, "phaser", read=read, format="A dump with shapes.")
    one, other = (games.play(game, seed=seed, seconds=0.03).last for seed in (101, 202))
    assert one["version"].startswith("3")
    assert "maps" not in one
    assert one["objects"][2] == {"type": "Rectangle", "x": 200, "y": 100, "w": 30, "h": 10, "fill": "#00ff00"}
    assert one["drawn"] != other["drawn"]


def test_the_walk_stops_just_past_400(games):
    crowd = "(g => { for (let i = 0; i < 500; i++) g.add.image(i, 0, 'block'); })(__ibgamer.phaser.game())"
    read = f"({crowd}, __ibgamer.phaser.dump().objects.length)"
    game = engines.make(games, engines.phaser_files("2.6.2"), "phaser", read=read, format="A count.")
    assert games.play(game, seconds=0.03).last == 401


def test_a_page_without_engines_gives_null_and_shows_no_hook(games):
    read = "[__ibgamer.phaser.dump(), 'Phaser' in window, Object.keys({ isBooted: 1 })]"
    game = games.make("<p>Nothing", perception={"adapter": "phaser", "read": read, "format": "A list."})
    assert games.play(game, seconds=0.03).last == [None, False, ["isBooted"]]
