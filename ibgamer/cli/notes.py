"""What went on in a set of episodes, each thing said once."""

from collections import Counter
from collections.abc import Sequence

from ibgamer.cli.output import remark
from ibgamer.play.result import Result

_SHOWN = 3
_LABELS = {
    "game-error": "the game threw",
    "dialog": "dismissed",
    "stripped": "advice stripped from the state",
    "read-error": "the frame could not be read",
    "score-error": "the score could not be read",
    "extractor-error": "the extractor threw",
    "teacher-error": "the teacher threw",
    "askWhen-error": "askWhen threw",
    "aim-error": "an action could not aim",
    "engine-error": "the engine answered wrongly",
    "failed-load": "could not load",
    "late-download": "went on without",
    "socket": "may not repeat, because of a socket",
    "worker": "may not repeat, because of a worker",
    "refused": "refused",
}


def print_errors(results: Sequence[Result]) -> None:
    for error in dict.fromkeys(result.error for result in results if result.error):
        seeds = [str(result.seed) for result in results if result.error == error]
        which = f"seed {seeds[0]}" if len(seeds) == 1 else f"{len(seeds)} seeds"
        remark(f"error ({which})", error, "red")


def print_notes(results: Sequence[Result]) -> None:
    errors = " ".join(result.error or "" for result in results)
    for kind, label in _LABELS.items():
        counts: Counter[str] = Counter()
        for result in results:
            counts.update(
                {note.detail: note.count for note in result.noted(kind) if note.detail not in errors}
            )
        routine = kind in ("refused", "failed-load")
        for detail, count in counts.most_common(_SHOWN):
            times = f" ({count:,} times)" if count > 1 and not routine else ""
            remark(label, detail + times, "dim" if routine else "yellow")
        if len(counts) > _SHOWN:
            remark(label, f"{len(counts) - _SHOWN} more; --json lists them", "dim")
