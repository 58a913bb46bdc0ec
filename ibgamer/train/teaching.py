"""The `distill` and `dataset` jobs as people ask for them: a version is chosen, and its teacher checked."""

from dataclasses import replace
from pathlib import Path

from ibgamer.distill import distilling, vetting
from ibgamer.distill.findings import DatasetReport, examine
from ibgamer.distill.ground import Ground
from ibgamer.distill.options import DistillOptions, require_tools
from ibgamer.distill.outcome import DistillReport
from ibgamer.distill.teachers import BadTeacher, require_logged_rows
from ibgamer.errors import BadInput
from ibgamer.games.configs import find_config
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.play.events import Listener, Status, ignore
from ibgamer.play.measuring import DEFAULT_LAG_MS
from ibgamer.play.pool import LocalPool
from ibgamer.train.coding import write_teacher
from ibgamer.train.standing import locked
from ibgamer.train.training import work_folder


def teach(game: Game, options: DistillOptions, pool: LocalPool, listener: Listener = ignore) -> DistillReport:
    if options.student == "mlp" and (options.base or options.device):
        raise BadInput("--base and --device are Laya's. Add --student laya, or leave them out.")
    ground = ground_for(game, options, pool, listener)
    require_tools(options.student)
    with locked(game):
        if options.teacher == "rules":
            ground = _with_sound_teacher(ground, options.check)
        return distilling.distill(ground, options, _work(game, options))


def report_dataset(
    game: Game, options: DistillOptions, pool: LocalPool, listener: Listener = ignore
) -> DatasetReport:
    """The rules first play for the rows that are missing, which a later `teach` then uses."""
    ground = ground_for(game, options, pool, listener)
    if options.teacher == "engine":
        return examine(ground.profile, require_logged_rows(game, ground.profile))
    if not ground.profile.teacher:
        raise BadInput(
            f"v{ground.profile.version} has no rules as code. --teacher engine reports on its logged "
            f"decisions, and `ibgamer distill {game.reference}` has the trainer write the rules."
        )
    with locked(game):
        return examine(ground.profile, distilling.collected(ground, options).taught)


def taught_version(game: Game, engine: str, *, live: bool) -> int:
    """The version that `engine` plays on that clock."""
    config = find_config(game, engine, live)
    if version := (config and config.version) or game.active_version():
        return version
    raise BadInput(f"{game.id} has no rules to teach yet. Make them with `ibgamer train {game.reference}`.")


def ground_for(game: Game, options: DistillOptions, pool: LocalPool, listener: Listener) -> Ground:
    profile = game.profile(options.version or taught_version(game, options.student, live=options.live))
    # A student is lost in any part of the game that its teacher's games did not reach.
    longest = max(
        game.definition.budgets.game_seconds, profile.results.game_seconds if profile.results else 0
    )
    lag_ms = options.lag_ms or _usual_lag(profile, options.live)
    return Ground(game, profile, pool, listener, options.seconds or longest, lag_ms if lag_ms[1] else None)


def _usual_lag(profile: Profile, live: bool) -> tuple[int, int]:
    measured = profile.results and profile.results.realtime and profile.results.realtime.lag_points
    if not (live or profile.lag_aware):
        return (0, 0)
    return (min(measured), max(measured)) if measured else DEFAULT_LAG_MS


def _with_sound_teacher(ground: Ground, check: bool) -> Ground:
    if not ground.profile.teacher:
        return replace(ground, profile=write_teacher(ground))
    if check:
        ground.listener(Status(f"checking the rules of v{ground.profile.version}"))
        if faults := vetting.faults(ground):
            reference = ground.game.reference
            raise BadTeacher(
                f"The rules of v{ground.profile.version} are unfit to teach. {' '.join(faults)} "
                f"`ibgamer train {reference}` mends them, `ibgamer measure {reference}` renews old results, "
                "and --no-check teaches them as they are."
            )
    return ground


def _work(game: Game, options: DistillOptions) -> Path:
    training, name = work_folder(game), f"distill-{options.student}"
    return (
        options.work / name if options.work else training.with_name(training.name.replace("training", name))
    )
