"""Shows a job's events: bars on a terminal, and a line now and then anywhere else."""

import contextlib
import time
from collections.abc import Iterator

from rich.progress import BarColumn, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

from ibgamer.cli.output import err, number, plain
from ibgamer.play.events import Advanced, Event, Finished, Listener, Notice, Phase, Planned, Progress, Status

_LINE_EVERY_SECONDS = 10


class _Display:
    def __init__(self, bars: Bars, title: str) -> None:
        self._bars = bars
        self._title = title
        self._plan = Planned([], [])
        self._done = 0
        self._rows: dict[int, TaskID] = {}
        self._total = bars.add_task(title, total=None, detail="")
        self._line_at = time.monotonic()

    def __call__(self, event: Event) -> None:
        bars = self._bars
        match event:
            case Status(text):
                bars.update(self._total, description=f"{self._title}: {plain(text)}", total=None, detail="")
                if not err.is_terminal:
                    err.print(plain(f"{self._title}: {text}"))
            case Notice(text):
                err.print(plain(text))
            case Advanced(done, total, seconds_left):
                left = "" if seconds_left is None else f", {_duration(seconds_left)} left"
                detail = f"{done / max(1, total):.0%}{left}"
                bars.update(self._total, total=total, completed=done, detail=detail)
                self._line(detail)
            case Planned(seeds):
                self._plan, self._done = event, 0
                bars.reset(self._total, total=len(seeds), detail=self._count())
            case Phase(episode, name):
                if episode not in self._rows:
                    label, total = f"  seed {self._plan.seeds[episode]}", self._plan.budgets_ms[episode]
                    self._rows[episode] = bars.add_task(label, total=total, detail="")
                bars.update(self._rows[episode], completed=0, detail=name)
            case Progress(episode, game_ms, score):
                detail = f"{game_ms / 1000:.0f} s, score {number(score)}"
                bars.update(self._rows[episode], completed=game_ms, detail=detail)
                self._line(f"{self._count()}; seed {self._plan.seeds[episode]} at {detail}")
            case Finished(episode):
                self._done += 1
                bars.remove_task(self._rows.pop(episode))
                bars.update(self._total, completed=self._done, detail=self._count())

    def _count(self) -> str:
        return f"{self._done} of {len(self._plan.seeds)} games"

    def _line(self, text: str) -> None:
        if not err.is_terminal and time.monotonic() - self._line_at > _LINE_EVERY_SECONDS:
            self._line_at = time.monotonic()
            err.print(plain(f"{self._title}: {text}"))


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:,.0f} min"


@contextlib.contextmanager
def showing_progress(title: str) -> Iterator[Listener]:
    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TimeElapsedColumn(),
        TextColumn("{task.fields[detail]}", markup=False),
    )
    bars = Bars(*columns, console=err, transient=True, refresh_per_second=6, redirect_stdout=False)
    with bars if err.is_terminal else contextlib.nullcontext():
        yield _Display(bars, title)
