"""What a probe found."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ibgamer.files import write_bytes
from ibgamer.games.definition import Definition
from ibgamer.probe.responses import Responses
from ibgamer.probe.sprites import file_names
from ibgamer.probe.touring import Tour


@dataclass(frozen=True)
class ProbeReport:
    target: str
    definition: Definition
    """All that was found and tried, under a stand-in id, name and goal."""
    why_adapter: str
    tour: Tour
    responses: Responses
    problems: list[str]
    """Each is a reason why the game cannot be played as it is."""
    plays: int

    def write_pictures(self, folder: Path) -> list[Path]:
        """screenshot.png, then the sprites."""
        sprites = self.tour.sprites
        pictures = {folder / "screenshot.png": self.tour.screenshot}
        pictures |= {folder / "sprites" / name: sprites[key] for key, name in file_names(sprites).items()}
        for path, picture in pictures.items():
            write_bytes(path, picture)
        return list(pictures)

    def to_json(self) -> dict[str, Any]:
        survey, responses, written = self.tour.survey, self.responses, self.definition.to_json()
        return {
            "ok": not self.problems,
            "problems": self.problems,
            "url": self.definition.url,
            "title": survey.title,
            "frame": self.definition.frame,
            "frames": [frame.model_dump() for frame in survey.frames],
            "canvases": [canvas.model_dump() for canvas in survey.canvases],
            "engines": [engine.model_dump() for engine in survey.engines],
            "blank": self.tour.blank,
            "hook": survey.hook,
            "adapter": self.definition.perception.adapter,
            "whyAdapter": self.why_adapter,
            **{key: written.get(key) for key in ("perception", "viewport", "clickTarget", "score")},
            **{key: written.get(key, []) for key in ("open", "start", "controls")},
            "input": self.definition.input,
            "keys": [
                {"key": answer.key, "after": answer.after, "sameAs": answer.same_as, "pauses": answer.pauses}
                for answer in responses.keys
            ],
            "pointer": {"press": responses.press, "aimed": responses.aimed, "follows": responses.follows},
            "sprites": list(self.tour.sprites),
            "notes": [note.model_dump(exclude={"stack"}) for note in self.tour.notes],
            "plays": self.plays,
        }
