import typer
from rich.text import Text

from ibgamer.cli import options as shared
from ibgamer.cli.output import plain, print_json, print_table
from ibgamer.health import Check, examine


def doctor(as_json: shared.AsJson = False) -> None:
    """Say what is ready, and give the command for what is not. It fails only if nothing could play."""
    checks = examine()
    plays = all(check.ready for check in checks if check.needed)
    if as_json:
        print_json({"ready": plays, "checks": [vars(check) for check in checks]})
    else:
        print_table(["part", "state", ""], map(_row, checks))
    raise typer.Exit(int(not plays))


def _row(check: Check) -> list[object]:
    state = ("ready", "green") if check.ready else ("missing", "red" if check.needed else "yellow")
    fix = [plain(f"\n{check.fix}", "bold")] if check.fix else []
    return [check.name, plain(*state), Text.assemble(plain(check.detail), *fix)]
