"""One question for the trainer."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Request:
    name: str
    prompt: str
    schema: dict[str, Any]
    """The JSON Schema of the reply."""
    images: Mapping[str, bytes] = field(default_factory=dict)
    """PNG files by name."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w-]+", self.name):
            raise ValueError(f"{self.name!r} cannot name a request's folder.")
        for name in self.images:
            if not re.fullmatch(r"[\w-][\w. -]*\.png", name):
                raise ValueError(f"{name!r} is not a plain file name ending in .png.")

    @property
    def digest(self) -> str:
        """Leaves the pixels out: two screenshots of one moment may differ by a shade."""
        identity = json.dumps([self.name, self.prompt, self.schema, list(self.images)], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()
