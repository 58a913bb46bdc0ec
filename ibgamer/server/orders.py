"""The long jobs: what can be asked of each, what rules it out at once, and the function that does it."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from ibgamer.distill.options import DistillOptions, require_tools
from ibgamer.errors import BadInput
from ibgamer.games.definition import MAX_GAME_SECONDS, EngineName
from ibgamer.games.game import Game
from ibgamer.llm.choice import is_chosen
from ibgamer.llm.errors import TrainerUnavailable
from ibgamer.play.events import Listener, Status, ignore
from ibgamer.play.measuring import DEFAULT_LAG_MS
from ibgamer.play.pool import LocalPool
from ibgamer.play.replay_file import Replay
from ibgamer.play.replaying import ReplayOptions, play_again
from ibgamer.play.setup import Setup
from ibgamer.playtest.playtesting import PlaytestOptions, playtest
from ibgamer.playtest.rulebook import Rulebook
from ibgamer.playtest.rules import Rules
from ibgamer.server.jobs import Kind
from ibgamer.server.playtests import report_view
from ibgamer.server.runs import run_file
from ibgamer.server.wire import Json, Message, SeedNumber
from ibgamer.train import button, teaching, training, tuning
from ibgamer.train.standing import Contest


class Order(Message):
    kind: ClassVar[Kind]

    def check(self, game: Game) -> None:
        """Raises what `run` is sure to."""

    def run(self, game: Game, pool: LocalPool, listener: Listener) -> Json:
        raise NotImplementedError


class _Contested(Order):
    realtime: bool = False
    """Compare versions under the lags of live play."""
    seeds: Annotated[list[SeedNumber], Field(max_length=1000)] = []
    """The training seeds. By default, 16."""
    seconds: Annotated[float, Field(ge=0.1, le=MAX_GAME_SECONDS)] | None = None
    """A fixed length for games."""

    @property
    def contest(self) -> Contest:
        return Contest(self.seeds, self.seconds, DEFAULT_LAG_MS if self.realtime else None)


class TrainOrder(_Contested):
    """As `ibgamer train`."""

    kind = "train"
    engine: EngineName = "rules"
    note: Annotated[str, Field(max_length=training.MAX_NOTE)] = ""
    """A wish for the trainer."""
    iterations: Annotated[int, Field(ge=0, le=50)] = 3
    """Candidates to ask for, at most."""
    tune_seconds: Annotated[float, Field(ge=0, le=86400)] | None = None
    """To tune each candidate. By default, 60."""

    def check(self, game: Game) -> None:
        if self.engine in ("mlp", "laya"):
            require_tools("mlp" if self.engine == "mlp" else "laya")
        if self.engine != "rules" and game.versions():
            return  # It may never need the trainer.
        try:
            training.ready_trainer(training.work_folder(game), ignore)
        except TrainerUnavailable:
            if is_chosen() or not tuning.can_tune(game, self.contest):
                raise

    def run(self, game: Game, pool: LocalPool, listener: Listener) -> Json:
        options = training.TrainOptions(
            self.contest, self.iterations, self.note.strip() or None, tune_seconds=self.tune_seconds
        )
        return button.press(game, self.engine, options, pool, listener).to_json()


class TuneOrder(_Contested):
    """As `ibgamer tune`."""

    kind = "tune"
    budget_seconds: Annotated[float, Field(ge=1, le=86400)] = tuning.DEFAULT_BUDGET_SECONDS

    def check(self, game: Game) -> None:
        if not tuning.can_tune(game, self.contest):
            raise BadInput(f"{game.id} has nothing to tune: that takes rules with `params`. Train it first.")

    def run(self, game: Game, pool: LocalPool, listener: Listener) -> Json:
        return tuning.tune(game, self.contest, pool, listener, budget_seconds=self.budget_seconds).to_json()


class TeachOrder(Order):
    """As `ibgamer distill`."""

    kind = "teach"
    student: Literal["mlp", "laya"] = "mlp"

    def check(self, game: Game) -> None:
        if not game.versions():
            raise BadInput(f"{game.id} has no rules to teach yet. Train it first.")
        require_tools(self.student)

    def run(self, game: Game, pool: LocalPool, listener: Listener) -> Json:
        return teaching.teach(game, DistillOptions(student=self.student), pool, listener).to_json()


class PlaytestOrder(Order):
    """As `ibgamer playtest`."""

    kind = "playtest"
    budget_seconds: Annotated[float, Field(ge=1, le=86400)] | None = None
    """Of real time. By default 60, or with seeds no limit."""
    seeds: Annotated[list[SeedNumber], Field(max_length=1000)] = []
    seconds: Annotated[float, Field(ge=0.1, le=MAX_GAME_SECONDS)] | None = None
    """Of each game."""
    url: Annotated[str, Field(max_length=4000)] = ""
    """Another copy of the game, such as a dev server."""

    def check(self, game: Game) -> None:
        Rulebook.read(Rules.find(game))
        Setup.of_build(game, url=self.url.strip() or None)

    def run(self, game: Game, pool: LocalPool, listener: Listener) -> Json:
        url = self.url.strip() or None
        report = playtest(
            game, PlaytestOptions(self.seeds, self.budget_seconds, self.seconds, url=url), pool, listener
        )
        return report_view(report, Path(report.folder).name)


class ReadOrder(Order):
    """As `ibgamer add --read`."""

    kind = "read"

    def check(self, game: Game) -> None:
        training.ready_trainer(training.work_folder(game), ignore)

    def run(self, game: Game, pool: LocalPool, listener: Listener) -> Json:
        return training.read(game, pool, listener).to_json()


class VideoOrder(Order):
    """As `ibgamer replay --video`."""

    kind = "video"
    of: str

    def check(self, game: Game) -> None:
        Replay.load(self._replay(game))

    def run(self, game: Game, pool: LocalPool, listener: Listener) -> Json:
        path = self._replay(game)
        listener(Status("filming"))
        options = ReplayOptions(video=path.with_suffix(".webm"))
        return play_again(Replay.load(path), game, options, pool, listener).to_json()

    def _replay(self, game: Game) -> Path:
        return run_file(game, self.of)


ORDERS: dict[str, type[Order]] = {
    order.kind: order for order in (TrainOrder, TuneOrder, TeachOrder, PlaytestOrder, ReadOrder, VideoOrder)
}
