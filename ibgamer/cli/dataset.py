from ibgamer.cli import distill
from ibgamer.cli import options as shared
from ibgamer.cli.output import print_facts, print_json, print_table, say
from ibgamer.cli.progress import showing_progress
from ibgamer.distill.options import DistillOptions
from ibgamer.games.library import Library
from ibgamer.play.pool import LocalPool
from ibgamer.train.teaching import report_dataset
from ibgamer.wording import counted


def dataset(
    game: shared.GameName,
    teacher: distill.Teacher = distill.TeacherName.rules,
    version: shared.Version = None,
    live: distill.Live = False,
    min_rows: distill.MinRows = None,
    seconds: distill.Seconds = None,
    lag: distill.Lag = None,
    jobs: distill.Parallel = None,
    mirror: shared.Mirror = None,
    refresh: shared.Refresh = False,
    as_json: shared.AsJson = False,
) -> None:
    """Report on the rows that a student learns from, and what to change."""
    found = Library().find(game)
    options = DistillOptions(
        teacher="engine" if teacher == "engine" else "rules",
        version=version,
        live=live,
        min_rows=min_rows,
        seconds=seconds,
        lag_ms=shared.parse_lag(lag),
    )
    with LocalPool(jobs, mirror, refresh) as pool, showing_progress(found.id) as listener:
        report = report_dataset(found, options, pool, listener)
    if as_json:
        print_json(report.to_json())
        return
    shares = ([id, f"{count:,}", f"{count / report.rows:.1%}"] for id, count in report.by_action.items())
    print_table(["action", ">rows", ">share"], shares)
    print_facts(
        {
            "rows": f"{report.rows:,} from {counted(report.games, 'game')}",
            "distinct states": f"{report.distinct:,}",
            "with different labels": f"{report.conflicting:,}",
            "accuracy ceiling": f"{report.ceiling:.1%}",
        }
    )
    for finding in report.findings:
        say(f"\n{finding.text}", "bold")
        say(finding.fix)
    if not report.findings:
        say("\nNothing to change.")
