import itertools
import socket

import pytest

import ibgamer
from ibgamer.cluster.opening import open_pool
from ibgamer.errors import BadInput, CannotRun
from ibgamer.play.engines import Engine, EngineDown
from ibgamer.play.events import Phase, Progress
from ibgamer.play.playing import PlayOptions, play
from ibgamer.playtest.playtesting import PlaytestOptions, playtest
from ibgamer.train.standing import Contest
from ibgamer.train.teaching import teach
from ibgamer.train.tuning import tune
from tests import support
from tests.distill.support import SMALL, coins, rightly
from tests.scale.cluster import LOOPBACK_ONLY, two_nodes
from tests.train.support import CATCH


def digests(report):
    return [(result.seed, result.digest, result.error) for result in report.results]


@pytest.mark.timeout(600)
def test_a_cluster_plays_the_same_games_and_loses_none_with_a_worker_or_a_node(games, tmp_path, monkeypatch):
    """One test, as a cluster is slow to start and this one ends half dead."""
    for name, value in LOOPBACK_ONLY.items():
        monkeypatch.setenv(name, value)
    # Its page is only in the mirror, and its engine is a function of this process.
    game, mirror = coins(games, url="https://coins.example/"), tmp_path / "mirror"
    (mirror / "coins.example").mkdir(parents=True)
    (mirror / "coins.example/index.html").write_text(CATCH)
    local, options = coins(games), PlayOptions(seeds=[1, 2, 3, 4])
    expected = digests(play(local, options, games.pool))
    assert len({digest for _, digest, _ in expected}) == 4

    with two_nodes() as cluster:
        printed = support.ibgamer(
            "play", local.folder, "--seeds", "1-4", "--cluster", cluster.address, "--json"
        )
        assert [(it["seed"], it["digest"], it["error"]) for it in printed.json["episodes"]] == expected
        with open_pool(mirror=mirror, cluster=cluster.address) as pool:
            assert pool.jobs == 2
            assert digests(play(game, options, pool)) == expected
            the_other_jobs(games, pool)
            questions = itertools.count()

            def decide(question):
                asked = next(questions)
                if asked == 100:
                    [worker] = cluster.workers(0)
                    worker.kill()
                if asked == 400:
                    cluster.kill(1)
                return rightly(question.state)

            events = []
            mine = PlayOptions(Engine("mine", decide), seeds=options.seeds)
            assert digests(play(game, mine, pool, events.append)) == expected
            assert sum(isinstance(event, Phase) and event.name == "playing" for event in events) > 4
            assert any(isinstance(event, Progress) for event in events)


def the_other_jobs(games, pool):
    params = {"lanes": {"value": 1, "min": 0.5, "max": 30.5}}
    game = coins(
        games, "({coin}) => ['one', 'two', 'three'][coin < params.lanes ? coin : 0]", {"params": params}
    )
    assert tune(game, Contest([1], 2), pool, max_trials=3).best.version == 2
    assert teach(game, SMALL, pool).student_mean == 25

    bug = "<script>setTimeout(() => missing(), 500)</script>"
    broken = coins(games, files={"index.html": CATCH + bug})
    [finding] = playtest(broken, PlaytestOptions(seeds=[1], seconds=1, players=["real"]), pool).findings
    assert "missing is not defined" in finding.message

    def down(question):
        raise EngineDown("It is out.")

    with pytest.raises(EngineDown, match="It is out"):
        play(game, PlayOptions(Engine("down", down), seeds=[1, 2]), pool)
    with pytest.raises(BadInput, match="cannot reach"):
        play(coins(games, url="http://127.0.0.1:9/"), PlayOptions(seeds=[1]), pool)


def test_a_wrong_address_is_refused_at_once():
    with pytest.raises(BadInput, match="HOST:6379"):
        ibgamer.play("runner", cluster="no port")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(CannotRun, match="No cluster answers"):
            ibgamer.play("runner", cluster=f"127.0.0.1:{closed.getsockname()[1]}")
