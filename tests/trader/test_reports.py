"""A real playtest of a bugged trader, and what its HTML and XML make of awkward results."""

import re
from xml.etree import ElementTree

import pytest

from benchmarks.planted import bugs
from ibgamer.games.library import Library
from ibgamer.playtest import html_report, junit
from ibgamer.playtest.playtesting import PlaytestOptions, playtest

HOSTILE = '</pre><script>alert(1)</script>"><img src=x onerror=alert(2)>]]>\x00\x1b\ud800'


@pytest.fixture(scope="module")
def report(pool, tmp_path_factory):
    options = PlaytestOptions(
        seeds=[1],
        seconds=3,
        first=True,
        players=["real", "idle"],
        url="index.html?bug=weak-gun",
        folder=tmp_path_factory.mktemp("playtest"),
    )
    return playtest(Library().find("trader"), options, pool)


def altered(record, **changes):
    return record.model_copy(update=changes)


def test_the_html_holds_the_finding_its_files_and_plots_and_links_to_nothing(report):
    html = html_report.render(report)
    assert "no gear is weaker than a cheaper model" in report.findings[0].message
    assert f'<article id="{report.findings[0].id}"' in html
    assert (html.count("<svg"), html.count("<circle")) == (3, 2 * len(report.games))
    kinds = {address.partition(";")[0] for address in re.findall(r'(?:src|href)="([^#"][^"]*)"', html)}
    assert kinds == {"data:,", "data:image/jpeg", "data:application/json"}


def test_junit_fails_the_finding_and_passes_what_found_nothing(report):
    suite = ElementTree.fromstring(junit.render(report)).find("testsuite")
    outcomes = {case.get("classname"): [child.tag for child in case] for case in suite.iter("testcase")}
    assert (outcomes["trader.invariant"], outcomes["trader.errors"]) == (["failure", "system-out"], [])
    assert int(suite.get("failures")) == len(report.findings)
    assert report.findings[0].replay in "".join(suite.itertext())


def test_junit_skips_what_is_accepted_and_never_passes_an_interrupted_run(report):
    accepted = [altered(report.findings[0], accepted="known")]
    root = ElementTree.fromstring(junit.render(altered(report, findings=[], accepted=accepted, stopped=True)))
    assert (root.get("failures"), root.get("errors")) == ("0", "1")
    assert "Accepted: known" in [skipped.get("message") for skipped in root.iter("skipped")]


def test_text_from_a_page_stays_text(report):
    finding = altered(
        report.findings[0], **dict.fromkeys(("message", "detail", "stack", "state", "id"), HOSTILE)
    )
    games = [altered(game, player=HOSTILE, error=HOSTILE, actions={HOSTILE: 1}) for game in report.games]
    hostile = altered(report, name=HOSTILE, url=HOSTILE, notes=[HOSTILE], findings=[finding], games=games)
    assert not re.search(rb"<script|<img src=x", html_report.render(hostile).encode())
    failure = ElementTree.fromstring(junit.render(hostile).encode()).find(".//failure")
    assert failure.get("message") == HOSTILE[:-3] + "\ufffd" * 3


@pytest.mark.parametrize("scores", [[], [0, 0], [-5, -0.001], [-1.7e308, 1.7e308], range(20_000)])
def test_any_scores_give_finite_plots_of_a_bounded_size(report, scores):
    games = [altered(report.games[0], score=score, curve=[[0, 0], [100, score]]) for score in scores]
    html = html_report.render(altered(report, games=games, findings=[]))
    assert ("<svg" in html) == bool(scores)
    assert not re.search(r"\b(nan|inf)\b", html)
    assert len(html) < 200_000


def test_the_benchmark_and_the_docs_know_the_same_bugs():
    docs = (Library().built_in.parent / "docs/trader.md").read_text()
    assert re.findall(r"^\| `([a-z-]+)` \| (?:errors|dead|bal|prog|inv)", docs, re.M) == bugs()
    assert len(bugs()) >= 12
