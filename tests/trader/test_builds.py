"""`check` on games that have a fast build."""

from ibgamer.play.checking import CheckOptions, check
from tests.support import ibgamer, page

COUNT = "let n = 0; setInterval(() => { n++; window.seen = {n, gold: GOLD}; window.plain = [n]; }, 32);"


def checked(games, fast_script, fast=None, **options):
    game = games.make(
        page(COUNT.replace("GOLD", "n")),
        files={"fast.html": page(fast_script)},
        fast={"url": "fast.html", **(fast or {})},
        **options,
    )
    return check(game, CheckOptions(seconds=0.5, builds=True, parallel=True), games.pool)


def test_the_command_names_the_step_and_field_at_which_the_builds_part(games):
    files = {"fast.html": page(COUNT.replace("GOLD", "n < 7 ? n : 0"))}
    game = games.make(page(COUNT.replace("GOLD", "n")), files=files, fast={"url": "fast.html"})
    done = ibgamer("check", game.folder, "--seconds", 0.5, "--parallel")
    assert done.code == 1
    assert "Different from step 7" in done.out
    assert "raw.gold is 7 in the real build and 0 in the fast one" in done.out


def test_builds_that_are_read_differently_are_compared_by_state(games):
    report = checked(
        games,
        COUNT.replace("GOLD", "0"),
        {"perception": {"adapter": "custom", "read": "window.plain"}},
        profile={"extractor": "(raw) => raw && {n: raw.n ?? raw[0]}"},
    )
    assert report.to_json()["fast"] == {
        "same": True,
        "comparedRaw": False,
        "steps": report.results[0].totals.steps,
        "error": None,
    }


def test_a_fast_build_that_ends_early_differs(games):
    report = checked(games, COUNT.replace("GOLD", "n") + "setTimeout(() => { window.over = true; }, 100);")
    assert (report.same, report.difference.field) == (False, "score.over")
