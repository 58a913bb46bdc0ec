"""The errors that have a status of their own. Any other of ours is a 400."""

from ibgamer.errors import BadInput, CannotRun


class NotFound(BadInput):
    """404."""


class Conflict(CannotRun):
    """409: the same request may work later."""
