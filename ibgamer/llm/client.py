"""What the coding clients share: how they are found, what they may see, and what their errors mean."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ibgamer import settings
from ibgamer.llm import process
from ibgamer.llm.deadline import Deadline, spoken
from ibgamer.llm.errors import BadReply, Busy, TrainerFailed, TrainerUnavailable, excerpt

CHECK_SECONDS = 20.0

_PASSED = re.compile(
    r"PATH|HOME|TMPDIR|TMP|TEMP|TERM|LANG|SHELL|USER|LOGNAME|LC_\w+|XDG_\w+|DBUS_SESSION_BUS_ADDRESS"
    r"|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)"
    r"|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|USERPROFILE|USERNAME|HOMEDRIVE|HOMEPATH"
    r"|APPDATA|LOCALAPPDATA|PROGRAMDATA|PROGRAMFILES(\(X86\))?",
    re.IGNORECASE,
)
_OTHER_PROVIDER = "choose another trainer with IBGAMER_TRAINER_PROVIDER (claude-code, codex, openai or files)"


@dataclass(frozen=True)
class Client:
    title: str
    program: str
    variable: str
    """Names the program when it is not on PATH."""
    package: str
    login: str
    login_variables: tuple[str, ...]
    fixed_variables: Mapping[str, str] = field(default_factory=dict)

    def run(self, arguments: Sequence[str], stdin: str, deadline: Deadline) -> process.Finished:
        program = self._find()
        environment = {
            name: value
            for name, value in os.environ.items()
            if _PASSED.fullmatch(name) or name in self.login_variables
        } | dict(self.fixed_variables)
        # An empty folder has no project instructions or hooks for the client to pick up.
        with tempfile.TemporaryDirectory(prefix="ibgamer-", ignore_cleanup_errors=True) as folder:
            try:
                return process.run([program, *arguments], stdin, Path(folder), environment, deadline)
            except OSError as error:
                raise TrainerUnavailable(
                    f"Cannot start {program}: {error.strerror}. Install it again: {self._install}."
                ) from None

    def query(self, *arguments: str) -> process.Finished:
        """Runs a command that costs nothing and should answer at once."""
        try:
            return self.run(arguments, "", Deadline(CHECK_SECONDS))
        except BadReply:
            raise TrainerUnavailable(
                f"`{self.program} {' '.join(arguments)}` did not answer within {spoken(CHECK_SECONDS)}. "
                "Run it yourself to see why."
            ) from None

    def check_login(self, *arguments: str) -> None:
        result = self.query(*arguments)
        said = excerpt(result.stderr or result.stdout)
        if result.code == 1 and not _too_old(said):
            raise self._logged_out(said)
        if result.code:
            raise TrainerUnavailable(f"{self.title} does not work ({said}). Update it: {self._install}.")

    def model_option(self, model: str | None) -> list[str]:
        # On Windows a client may be a batch file, whose arguments pass through a shell.
        if model and not re.fullmatch(r"\w[\w.:/@\[\]-]*", model):
            raise self.unknown_model(model)
        return ["--model", model] if model else []

    def unknown_model(self, model: str, hint: str = "") -> TrainerUnavailable:
        return TrainerUnavailable(
            f'{self.title} has no model "{model}".{hint} Set IBGAMER_TRAINER_MODEL to one that it has.'
        )

    def failure(self, text: str, status: object = None) -> Exception:
        """The error to raise for a failed call, from the client's own words and the HTTP status."""
        said = excerpt(text)

        def says(pattern: str) -> bool:
            return bool(re.search(pattern, text, re.IGNORECASE))

        if status == 401 or says(r"not logged in|invalid api key|login expired|401 unauthorized"):
            return self._logged_out(said)
        if says(r"hit your [\w ]*limit|quota exceeded|credit balance"):
            return TrainerUnavailable(
                f"{self.title} has reached its usage limit ({said}). Wait for it to reset, "
                f"or {_OTHER_PROVIDER}."
            )
        if status == 429 or says(r"\b429\b|rate.?limit"):
            return Busy(f"{self.title} is rate-limited ({said}).")
        if status in (500, 502, 503, 504, 529) or says(r"overloaded|at capacity|stream disconnected"):
            return Busy(f"{self.title} is overloaded or out of reach ({said}).")
        if says(r"prompt is too long|context window"):
            return TrainerFailed(
                f"The prompt is too long for {self.title} ({said}). Choose a model with a larger context."
            )
        if says(r"output token max"):
            return BadReply("cut-off", "The reply was cut off at the model's output limit.")
        if status == 404 or says(r"model.{0,80}(not found|not exist|not supported)"):
            return TrainerUnavailable(
                f"{self.title} refused the model ({said}). Set IBGAMER_TRAINER_MODEL to one that it has."
            )
        if says(r"unable to connect|connection error|error sending request"):
            return TrainerUnavailable(f"{self.title} cannot reach its service ({said}). Check the network.")
        if _too_old(text):
            return TrainerUnavailable(f"{self.title} refused an option ({said}). Update it: {self._install}.")
        return TrainerFailed(
            f"{self.title} failed ({said}). Run `{self.program}` yourself to see if it works."
        )

    @property
    def _install(self) -> str:
        return f"`npm install -g {self.package}`"

    def _logged_out(self, said: str) -> TrainerUnavailable:
        detail = f" ({said})" if said and not said.startswith("{") else ""
        return TrainerUnavailable(
            f"{self.title} is not logged in{detail}. Run `{self.login}`, or {_OTHER_PROVIDER}."
        )

    def _find(self) -> str:
        given = settings.text(self.variable)
        name = str(settings.path(self.variable)) if given and given.startswith("~") else given
        if found := shutil.which(name or self.program):
            return str(Path(found).absolute())
        where = (
            f'{self.variable} is "{given}", which is no program' if given else f"no `{self.program}` on PATH"
        )
        raise TrainerUnavailable(
            f"{self.title} is not installed ({where}). Run {self._install}, set {self.variable} to its path, "
            f"or {_OTHER_PROVIDER}."
        )


def _too_old(text: str) -> bool:
    return bool(re.search(r"unknown (option|command)|unexpected argument|unrecognized subcommand", text))


def events(stream: str) -> list[dict[str, Any]]:
    """The JSON objects of a stream that has one a line, among whatever else was printed."""
    found = []
    for line in stream.split("\n"):  # Not splitlines, which also splits at U+2028 inside a string.
        try:
            event = json.loads(line)
        except ValueError:
            continue
        if isinstance(event, dict):
            found.append(event)
    return found
