"""The engines that play from a checkpoint."""

from pathlib import Path

from ibgamer.errors import BadInput
from ibgamer.games.checkpoints import Student, require_checkpoint
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.games.weights import Weights
from ibgamer.play.engines import Answer, Engine, Question
from ibgamer.play.jev import laya_server_engine


def student_in(folder: Path, student: Student, game: Game, profile: Profile) -> Engine:
    try:
        return _mlp(folder, profile) if student == "mlp" else _laya(folder, game, profile)
    except BadInput as error:
        fix = f"`ibgamer distill {game.reference} --student {student}` teaches a new one."
        raise BadInput(f"{error} {fix}") from None


def _mlp(folder: Path, profile: Profile) -> Engine:
    weights = Weights.load(folder / "weights.json")
    _require_actions(folder, weights.actions, profile)
    return Engine("mlp", built_in="mlp", model=weights.to_json())


def _laya(folder: Path, game: Game, profile: Profile) -> Engine:
    from ibgamer_laya.runtime import load  # Only here: it is slow to import.

    predictor = load(folder)
    _require_actions(folder, predictor.actions, profile)
    instructions = {"goal": game.definition.goal, "instructions": profile.instructions}

    def decide(question: Question) -> Answer:
        return Answer.likeliest(predictor.predict(question.state, question.actions, instructions))

    return Engine("laya", decide)


def _require_actions(folder: Path, known: list[str] | None, profile: Profile) -> None:
    if known is not None and known != [action.id for action in profile.actions]:
        raise BadInput(f"{folder} chooses among {', '.join(known)}, which are not the version's actions.")


def from_checkpoint(student: Student) -> Engine:
    def load(game: Game, profile: Profile) -> Engine:
        return student_in(require_checkpoint(game, profile, student).folder, student, game, profile)

    return Engine(student, load=load)


def _laya_here_or_served(game: Game, profile: Profile) -> Engine:
    return (laya_server_engine() or from_checkpoint("laya")).ready(game, profile)


MLP = from_checkpoint("mlp")
LAYA = Engine("laya", load=_laya_here_or_served)
