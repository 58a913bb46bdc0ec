"""What can go wrong, named by outcome. Every message gives the cause and the fix."""

import difflib
import warnings
from collections.abc import Iterable


class IbgamerError(Exception):
    """The base of every error that a user can act on."""


class BadInput(IbgamerError):
    """A file, a name or an option is wrong."""


class CannotRun(IbgamerError):
    """The input is fine, but the machine or a service does not allow the job."""


class EpisodeFailed(IbgamerError):
    """One game could not go on; the others can."""


class IbgamerWarning(UserWarning):
    """Something that is probably a mistake, but does not stop the job."""


def warn(message: str) -> None:
    warnings.warn(message, IbgamerWarning, stacklevel=2)


def nearest(name: str, known: Iterable[str]) -> str | None:
    by_lower_case = {item.lower(): item for item in known}
    matches = difflib.get_close_matches(name[:100].lower(), by_lower_case, n=1, cutoff=0.6)
    return by_lower_case[matches[0]] if matches else None


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing."""
    match = nearest(name, known)
    return f' Did you mean "{match}"?' if match else ""
