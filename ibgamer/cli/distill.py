from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ibgamer.cli import options as shared
from ibgamer.cli.output import number, print_json, print_table, remark, say
from ibgamer.cli.progress import showing_progress
from ibgamer.cluster.opening import open_pool
from ibgamer.distill.options import DEFAULT_EXAM_GAMES, DistillOptions
from ibgamer.distill.outcome import DistillReport
from ibgamer.errors import BadInput
from ibgamer.files import MEGABYTE
from ibgamer.games.checkpoints import Student
from ibgamer.games.definition import MAX_GAME_SECONDS
from ibgamer.games.game import Game
from ibgamer.games.library import Library
from ibgamer.train.teaching import teach


class StudentName(StrEnum):
    mlp = "mlp"
    laya = "laya"


class TeacherName(StrEnum):
    rules = "rules"
    engine = "engine"


Teacher = Annotated[TeacherName, typer.Option(help="The rules as code, or a hosted engine's logged play.")]
MinRows = Annotated[int | None, typer.Option(min=1, max=2_000_000, help="Distinct states to collect.")]
Seconds = Annotated[float | None, typer.Option(min=0.1, max=MAX_GAME_SECONDS, help="The length of games.")]
Lag = Annotated[str | None, typer.Option(help="Of half the games, in ms, such as 45-90. 0 is none.")]
Live = Annotated[bool, typer.Option("--live", help="The version that plays in real time.")]
Parallel = Annotated[
    int | None,
    typer.Option("--jobs", "--parallel", min=1, max=256, help="Games at once; by default one a core."),
]
Base = Annotated[str | None, typer.Option(help="Laya's encoder: a Hugging Face id or a folder.")]
Device = Annotated[str | None, typer.Option(help="Where Laya trains: cpu, cuda or mps.")]
_Epochs = Annotated[float | None, typer.Option(min=0.01, max=1000, help="Passes over the rows in round 0.")]
_RoundEpochs = Annotated[float | None, typer.Option(min=0.01, max=1000, help="The same for later rounds.")]


def command_for(fixed: Student | None) -> Callable[..., None]:
    """`ibgamer distill`; or with `fixed`, the same for one student."""

    def distill(
        game: shared.GameName,
        student: Annotated[
            StudentName | None, typer.Option(help="By default, mlp.", hidden=bool(fixed))
        ] = None,
        teacher: Teacher = TeacherName.rules,
        version: shared.Version = None,
        live: Live = False,
        min_rows: MinRows = None,
        seconds: Seconds = None,
        lag: Lag = None,
        rounds: Annotated[int | None, typer.Option(min=0, max=100, help="Of DAgger. By default, 4.")] = None,
        student_games: Annotated[int | None, typer.Option(min=1, max=1000, help="In each round.")] = None,
        exam_games: Annotated[
            int, typer.Option(min=1, max=100, help="Seeds that judge a student.")
        ] = DEFAULT_EXAM_GAMES,
        epochs: _Epochs = None,
        round_epochs: _RoundEpochs = None,
        resume: Annotated[bool, typer.Option("--resume", help="Finish the last run, or add rounds.")] = False,
        no_check: Annotated[bool, typer.Option("--no-check", help="Do not check the teacher first.")] = False,
        base: Base = None,
        device: Device = None,
        work: Annotated[Path | None, typer.Option(help="Where unfinished rounds are kept.")] = None,
        jobs: Parallel = None,
        cluster: shared.Cluster = None,
        mirror: shared.Mirror = None,
        refresh: shared.Refresh = False,
        as_json: shared.AsJson = False,
    ) -> None:
        """Teach a small, quick student to play as the rules do."""
        if fixed and student not in (None, fixed):
            raise BadInput(f"This command teaches {fixed}. Use `ibgamer distill` for {student}.")
        found = Library().find(game)
        options = DistillOptions(
            student=fixed or ("laya" if student == "laya" else "mlp"),
            teacher="engine" if teacher == "engine" else "rules",
            version=version,
            live=live,
            min_rows=min_rows,
            seconds=seconds,
            lag_ms=shared.parse_lag(lag),
            rounds=rounds,
            student_games=student_games,
            exam_games=exam_games,
            epochs=epochs,
            round_epochs=round_epochs,
            resume=resume,
            check=not no_check,
            base=base,
            device=device,
            work=work,
        )
        try:
            with open_pool(jobs, mirror, refresh, cluster) as pool, showing_progress(found.id) as listener:
                report = teach(found, options, pool, listener)
        except KeyboardInterrupt:
            remark("stopped", "the rows and every finished round are saved; --resume carries on.")
            raise
        if as_json:
            print_json(report.to_json())
        else:
            _print_report(found, report)
        if report.collapsed_onto:
            remark("collapsed", collapse_warning(found, report.collapsed_onto))

    return distill


distill = command_for(None)


def collapse_warning(game: Game, action: str) -> str:
    return (
        f"the student chooses {action} nearly every time, and its teacher does not. "
        f"See `ibgamer dataset {game.reference}`, then teach it more with --resume."
    )


def _print_report(game: Game, report: DistillReport) -> None:
    print_table(
        [">round", ">states", ">held-out accuracy", ">score", ">lagged", ">agrees in play", "kept"],
        (
            [
                each.number,
                f"{each.train_rows:,}",
                f"{each.accuracy:.2%}",
                number(each.mean),
                number(each.lagged_mean),
                "-" if each.agreement is None else f"{each.agreement:.2%}",
                "yes" * each.kept,
            ]
            for each in report.rounds
        ),
    )
    checkpoint = report.checkpoint
    rules = "" if report.teacher_mean is None else f"the rules {number(report.teacher_mean)}, "
    floor = f"random play {number(report.random_mean)}"
    say(f"The {checkpoint.student} student scores {number(report.student_mean)}: {rules}{floor}.", "bold")
    say(f"Stopped after {report.seconds:,.0f} s because {report.stopped_because}.")
    stays = "Saved" if report.replaced else "No round played better, so the present one stays"
    say(f"{stays}: {checkpoint.folder} ({number(checkpoint.bytes / MEGABYTE)} MB)")
    pinned = "" if checkpoint.version == game.active_version() else f" --profile-version {checkpoint.version}"
    say(f"Watch it: ibgamer play {game.reference} --engine {checkpoint.student}{pinned} --watch")
