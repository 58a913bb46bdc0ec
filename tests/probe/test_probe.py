from ibgamer.play.engines import RANDOM
from ibgamer.probe.adding import draft, save
from ibgamer.probe.bench import Bench
from ibgamer.probe.locating import locate
from ibgamer.probe.perceiving import choose_perception
from ibgamer.probe.probing import probe
from ibgamer.probe.target import bare_definition
from ibgamer.probe.touring import tour
from tests.adapters import engines
from tests.probe import pages
from tests.support import page


def test_a_hook_is_read_and_real_input_is_tried(tmp_path, pool):
    found = probe(str(pages.folder(tmp_path, pages.HOOKED)), pool.lanes).to_json()
    assert (found["adapter"], found["hook"]) == ("custom", '{"mode":"play","x":0,"score":0}')
    assert "render_game_to_text()" in found["score"]["expression"]
    assert (found["input"], [answer["key"] for answer in found["keys"]]) == ("trusted", ["ArrowUp"])


def test_a_game_of_paths_and_clicks_in_a_frame_behind_a_play_button(tmp_path, games, pool, server):
    server.routes["/game.html"] = pages.AIMED
    server.routes["/advert.html"] = "<p>Buy now"
    script = f"""run.onclick = () => setTimeout(() => {{
      run.outerHTML = '<iframe class="game" src="{server.url}/game.html" width="400" height="300"></iframe>';
    }}, 500);"""
    outer = page(
        script, f'<iframe src="{server.url}/advert.html"></iframe><button id="run">Run game</button>'
    )
    report = probe(str(pages.folder(tmp_path, outer)), pool.lanes)
    found = report.to_json()
    assert (found["frame"], found["canvases"][0]["selector"]) == ("iframe.game", "#view")
    assert found["perception"] == {"adapter": "canvas2d", "paths": True, "offscreen": True}
    assert (found["problems"], found["start"], found["keys"]) == ([], [], [])
    assert found["pointer"] == {"press": "click", "aimed": True, "follows": False}
    assert len({tuple(action["click"].values()) for action in found["controls"][1:]}) == 30
    assert found["score"] == {"label": "points", "fromState": True}

    game = save(draft(report, id="framed"), report, tmp_path / "framed")
    assert len({str(raw) for raw in games.play(game, engine=RANDOM, seconds=1).raws}) > 3


def test_a_frame_that_comes_late(tmp_path, pool):
    outer = page(
        """setTimeout(() => { document.body.innerHTML = '<iframe src="game.html"></iframe>'; }, 6000)"""
    )
    target = pages.folder(tmp_path, outer, **{"game.html": pages.AIMED})
    definition, survey = locate(Bench(pool.lanes, False), bare_definition(str(target)))
    assert (definition.frame, survey.canvases[0].selector) == ("iframe", "#view")


def seen_in(games, pool, contents):
    target = games.make(files=contents).folder
    seen = tour(Bench(pool.lanes, False), bare_definition(str(target)).changed(boot_ms=320), [])
    return seen, choose_perception(seen)[0].to_json()


def test_phaser_with_tilemaps_is_not_taken_for_the_pixi_inside_it(games, pool):
    seen, perception = seen_in(games, pool, engines.phaser_files("2.6.2"))
    assert perception == {"adapter": "phaser", "maps": True}
    assert [(engine.name, engine.version) for engine in seen.survey.engines] == [("phaser", "2.6.2")]
    assert set(seen.sprites) == {"sheet#1", "block"}
    assert not seen.blank


def test_a_module_build_is_recognised(games, pool):
    assert seen_in(games, pool, engines.three_files())[1] == {"adapter": "three"}


def test_bare_webgl_beside_a_small_2d_canvas_needs_pixels(games, pool):
    contents = engines.files("pixels.js", "start('webgl'); document.querySelector('canvas').getContext('2d')")
    seen, perception = seen_in(games, pool, contents)
    assert [canvas.context for canvas in seen.survey.canvases] == ["webgl", "2d"]
    assert (perception, seen.survey.engines) == ({"adapter": "pixels"}, [])
