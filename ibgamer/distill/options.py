"""What a distillation can be asked, and what it needs installed."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from ibgamer.errors import CannotRun
from ibgamer.games.checkpoints import Student

Teacher = Literal["rules", "engine"]

DEFAULT_STATES = 12_000
DEFAULT_TEACHER_GAMES = 48
"""At most, unless a number of states is asked for."""
MAX_TEACHER_GAMES = 2000
DEFAULT_ROUNDS = 4
DEFAULT_EXAM_GAMES = 6
DEFAULT_STUDENT_GAMES = {"mlp": 8, "laya": 4}

_TOOLS = {"mlp": ("torch", "sklearn"), "laya": ("torch", "sklearn", "transformers", "onnx")}


@dataclass(frozen=True)
class DistillOptions:
    """`None` is the default for the student and the game."""

    student: Student = "mlp"
    teacher: Teacher = "rules"
    version: int | None = None
    live: bool = False
    """Teach the version that plays in real time."""
    min_rows: int | None = None
    """Distinct states to collect."""
    seconds: float | None = None
    lag_ms: tuple[int, int] | None = None
    """Of half the games. By default, only a lag-aware version has any; (0, 0) is none."""
    rounds: int | None = None
    """Of DAgger, at most."""
    student_games: int | None = None
    """In each round."""
    exam_games: int = DEFAULT_EXAM_GAMES
    epochs: float | None = None
    round_epochs: float | None = None
    resume: bool = False
    check: bool = True
    """Whether to check the teacher first."""
    base: str | None = None
    device: str | None = None
    work: Path | None = None


def require_tools(student: Student) -> None:
    if missing := [name for name in _TOOLS[student] if not find_spec(name)]:
        raise CannotRun(
            f"Teaching a student needs {', '.join(missing)}. Run it through scripts/start, which installs "
            'them, or `pip install "ibgamer[learn]"`. Playing needs none of them.'
        )
