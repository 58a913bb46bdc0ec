"""What went on in a set of episodes, each thing said once."""

from collections import Counter
from collections.abc import Sequence

from ibgamer.browser.notes import Note
from ibgamer.cli.output import remark
from ibgamer.play.result import Result

_SHOWN = 3
LABELS = {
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
        more = f" and {len(seeds) - _SHOWN} more" if seeds[_SHOWN:] else ""
        which = f"seed{'s' * (len(seeds) > 1)} {', '.join(seeds[:_SHOWN])}{more}"
        remark(f"error ({which})", error, "red")


def print_notes(results: Sequence[Result]) -> None:
    for kind in dict.fromkeys([*LABELS, *(note.kind for result in results for note in result.notes)]):
        label = LABELS.get(kind, kind)
        counts: Counter[str] = Counter()
        for result in results:
            counts.update({note.detail: note.count for note in result.noted(kind) if not _told(note, result)})
        routine = kind in ("refused", "failed-load")
        for detail, count in counts.most_common(_SHOWN):
            times = f" ({count:,} times)" if count > 1 and not routine else ""
            remark(label, detail + times, "dim" if routine else "yellow")
        if len(counts) > _SHOWN:
            remark(label, f"{len(counts) - _SHOWN} more; --json lists them", "dim")


def _told(note: Note, result: Result) -> bool:
    """Whether the episode's error already says it."""
    return result.error is not None and note.kind.endswith("-error") and note.detail in result.error
