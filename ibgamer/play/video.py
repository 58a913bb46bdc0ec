"""Turns an episode's pictures into a video that a browser plays."""

import contextlib
import io
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from ibgamer.errors import BadInput, CannotRun
from ibgamer.play.events import Event, Listener, Picture

VIDEO_FRAME_MS = 32

_CODECS = {
    ".webm": ("libvpx", {"deadline": "realtime", "cpu-used": "6", "crf": "10", "b": "4M"}),
    ".mp4": ("libx264", {"preset": "veryfast", "crf": "20"}),
}


class _Film:
    def __init__(self, path: Path, suffix: str) -> None:
        import av  # Only here: it is slow to import.

        codec, options = _CODECS[suffix]
        self._container = av.open(str(path), "w", format=suffix[1:])
        rate = Fraction(1000, VIDEO_FRAME_MS)
        self._stream: Any = self._container.add_stream(codec, rate, options, pix_fmt="yuv420p")
        self.frames = 0

    def add(self, jpeg: bytes) -> None:
        from av import VideoFrame
        from PIL import Image

        whole = Image.open(io.BytesIO(jpeg))
        # Both codecs need even sides.
        image = whole.crop((0, 0, whole.width // 2 * 2, whole.height // 2 * 2))
        if not self.frames:
            self._stream.width, self._stream.height = image.size
        frame = VideoFrame.from_image(image)  # type: ignore[no-untyped-call]
        frame.pts = self.frames
        self._container.mux(self._stream.encode(frame))
        self.frames += 1

    def close(self) -> None:
        if self.frames:
            self._container.mux(self._stream.encode(None))
        self._container.close()


@contextlib.contextmanager
def filming(path: Path | None, listener: Listener) -> Iterator[Listener]:
    """A listener that films what it hears. `path` appears only once the video is whole."""
    if path is None:
        yield listener
        return
    if path.suffix.lower() not in _CODECS:
        raise BadInput(f"{path}: a video's name must end in .webm or .mp4.")
    draft = path.with_name(f".{path.name}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        with contextlib.closing(_Film(draft, path.suffix.lower())) as film:

            def hear(event: Event) -> None:
                if isinstance(event, Picture):
                    film.add(event.jpeg)
                listener(event)

            yield hear
        if film.frames:
            draft.replace(path)
    except OSError as error:
        raise CannotRun(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
