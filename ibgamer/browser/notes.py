"""What happened on a page that its user should hear of."""

from pydantic import BaseModel

_MAX_NOTES = 200


class Note(BaseModel):
    """The kinds are listed in docs/formats.md. All of its text comes from the page."""

    kind: str
    detail: str
    count: int = 1
    stack: str | None = None
    step: int | None = None
    """In a playtest, how many observations it took to show."""


class Notes:
    """Each thing once, with a count."""

    def __init__(self) -> None:
        self._notes: dict[tuple[str, str], Note] = {}

    def add(self, note: Note) -> None:
        if known := self._notes.get((note.kind, note.detail)):
            known.count += note.count
        elif len(self._notes) < _MAX_NOTES or all(kind != note.kind for kind, _ in self._notes):
            self._notes[note.kind, note.detail] = note.model_copy()

    def all(self) -> list[Note]:
        return list(self._notes.values())
