from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from ibgamer.cli import options as shared
from ibgamer.cli.output import err, number, plain, print_json, print_table, say
from ibgamer.cli.progress import showing_progress
from ibgamer.golden import history as past
from ibgamer.golden.asking import DEFAULT_JOBS
from ibgamer.golden.cases import MAX_RUNS
from ibgamer.golden.embedding import Embedder
from ibgamer.golden.report import Outcome, Report, reports_folder
from ibgamer.golden.running import GoldenOptions, Runner, Selection, run_golden, select
from ibgamer.golden.suites import find_suites


class _RunsByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if named else ["run", *args])


golden = typer.Typer(
    cls=_RunsByDefault, help="Test prompts against golden cases. Without a command, it is `run`."
)

Targets = Annotated[
    list[str] | None,
    typer.Argument(metavar="[TARGETS]", help="Files, folders or games, or `prompts` for the trainer's own."),
]
Words = Annotated[str | None, typer.Option("--case", "-k", help="Only cases with this in their name.")]
Reports = Annotated[Path | None, typer.Option(help="The folder of reports. By default, in IBGAMER_HOME.")]


@golden.command()
def run(
    targets: Targets = None,
    words: Words = None,
    runs: Annotated[
        int | None, typer.Option(min=1, max=MAX_RUNS, help="By default the file's, or 3.")
    ] = None,
    engine: Annotated[str | None, typer.Option(help="For a game. By default the file's, or rules.")] = None,
    version: shared.Version = None,
    jobs: Annotated[int, typer.Option(min=1, max=64, help="Requests to the trainer at once.")] = DEFAULT_JOBS,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only check the files, and ask nothing.")
    ] = False,
    reports: Reports = None,
    as_json: shared.AsJson = False,
) -> None:
    """Run golden cases, by default those under the current folder, and save a report."""
    selection = select(find_suites(targets or ["."]), words)
    options = GoldenOptions(runs, engine, version, jobs, reports)
    if dry_run:
        return _dry_run(selection, options, as_json)
    with showing_progress("golden") as listener:
        report, path = run_golden(selection, options, listener)
    if as_json:
        print_json(report.to_json() | {"report": str(path)})
    else:
        _print_report(report, path)
    raise typer.Exit(int(not report.passed))


def _dry_run(selection: Selection, options: GoldenOptions, as_json: bool) -> None:
    with Runner(options) as runner:
        rows = [
            {
                "file": str(suite.file.path),
                "subject": runner.subject(suite).name,
                "cases": len(cases),
                "runs": options.runs or suite.content.runs,
            }
            for suite, cases in selection
        ]
    if as_json:
        return print_json({"files": rows})
    return print_table(["file", "subject", ">cases", ">runs"], (row.values() for row in rows))


def _print_report(report: Report, path: Path) -> None:
    for (file, subject), outcomes in groupby(report.cases, lambda outcome: (outcome.file, outcome.subject)):
        say(f"{file}, with {subject}", "bold")
        for outcome in outcomes:
            alike = "" if outcome.similarity is None else f" (similarity {outcome.similarity:.2f})"
            if outcome.passed:
                say(f"  pass  {outcome.name}{alike}")
                continue
            say(f"  FAIL  {outcome.name}{alike}, line {outcome.line}", "red")
            for problem in outcome.problems:
                say(f"        {problem}")
    passed = sum(outcome.passed for outcome in report.cases)
    say(f"{passed} of {len(report.cases)} passed.", "bold")
    say(f"Report: {path}")


@golden.command()
def history(
    targets: Targets = None,
    words: Words = None,
    last: Annotated[int, typer.Option(min=1, help="How many reports to show of each case.")] = 10,
    reports: Reports = None,
    as_json: shared.AsJson = False,
) -> None:
    """Show how the answers and their length have drifted, by default for every case that has run."""
    ids, folder = {suite.id for suite in find_suites(targets or [])}, reports_folder(reports)

    def wanted(outcome: Outcome) -> bool:
        return (not ids or outcome.suite in ids) and (words or "").casefold() in outcome.name.casefold()

    found = past.history(folder, wanted, last, Embedder(lambda text: err.print(plain(text))))
    if as_json:
        cases = [
            {"suite": suite, "name": name, "entries": [entry.to_json() for entry in entries]}
            for (suite, name), entries in found.items()
        ]
        return print_json({"cases": cases})
    for (suite, name), entries in found.items():
        say(f"{name} ({suite})", "bold")
        headings = ["at", "subject", "result", ">similarity", ">length", ">change", ">likeness", "changed"]
        print_table(headings, map(_history_row, entries))
        say("")
    return None if found else say(f"{folder} has no report of such a case. `ibgamer golden` saves one.")


def _history_row(entry: past.Entry) -> list[object]:
    outcome = entry.outcome
    return [
        entry.at[:16].replace("T", " "),
        outcome.subject,
        "pass" if outcome.passed else plain("FAIL", "red"),
        "" if outcome.similarity is None else f"{outcome.similarity:.2f}",
        number(outcome.length),
        "" if entry.length_change is None else f"{entry.length_change:+.0%}",
        "" if entry.likeness is None else f"{entry.likeness:.2f}",
        "\n".join(entry.changes),
    ]
