import contextlib
import os
import re
import subprocess
import sys

import pytest

pty = pytest.importorskip("pty")


def test_progress_is_shown_and_cleared_on_a_narrow_terminal():
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "ibgamer", "play", "runner", "--seed", "2147483646", "--seconds", "2"],
        stdout=terminal,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "80", "PYTHONUTF8": "1"},
    )
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):
        while chunk := os.read(screen, 65536):
            shown += chunk
    os.close(screen)
    assert process.wait() == 0
    progress, _, report = shown.decode().rpartition("\x1b[2K")
    assert "1 of 1 games" in progress
    assert "\x1b[?25h" in progress, "the cursor is back"
    title, _, _, row, replay = re.sub(r"\x1b\[[\d;]*m", "", report).strip().splitlines()
    assert (title.endswith("rules"), replay.startswith("Replay: ")) == (True, True)
    assert re.fullmatch(r"2147483646 +\d+ +time's up +2.0 s +63 +[\d,]+ +[0-9a-f]{16}", row)
