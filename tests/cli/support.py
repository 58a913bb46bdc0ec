import re
from dataclasses import replace

from tests import support

_OF_THE_MACHINE = re.compile(r"^(\S+: \d+ of \d+ games;|warning: This system does not let).*\n", re.MULTILINE)


def remarks(err):
    """Without the lines that only a slow machine, or one with no sandbox, prints."""
    return _OF_THE_MACHINE.sub("", err)


def ibgamer(*arguments, **options):
    done = support.ibgamer(*arguments, **options)
    return replace(done, err=remarks(done.err))
