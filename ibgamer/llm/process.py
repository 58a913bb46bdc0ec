"""Runs a program so that nothing it starts outlives the call."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from ibgamer.files import MEGABYTE
from ibgamer.llm.deadline import Deadline
from ibgamer.llm.errors import TrainerFailed

MAX_OUTPUT_BYTES = 64 * MEGABYTE


@dataclass(frozen=True)
class Finished:
    code: int
    stdout: str
    stderr: str


def run(
    command: Sequence[str], stdin: str, folder: Path, environment: Mapping[str, str], deadline: Deadline
) -> Finished:
    with ExitStack() as stack:
        # Files, because a pipe stays open for as long as any descendant holds it.
        given, out, err = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
        given.write(stdin.encode())
        given.seek(0)
        process = subprocess.Popen(
            command, stdin=given, stdout=out, stderr=err, cwd=folder, env=environment, start_new_session=True
        )
        with _guarded(process):
            while process.poll() is None:
                if sum(os.fstat(file.fileno()).st_size for file in (out, err)) > MAX_OUTPUT_BYTES:
                    limit = MAX_OUTPUT_BYTES // MEGABYTE
                    raise TrainerFailed(f"{command[0]} printed more than {limit} MB and was stopped.")
                deadline.pause()
        return Finished(process.returncode, _read(out), _read(err))


@contextmanager
def _guarded(process: subprocess.Popen[bytes]) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            if sys.platform != "win32":
                # Its input closes even if we are killed outright, and then it ends the group for us.
                script = f"read _; kill -s KILL -- -{process.pid} 2>/dev/null"
                guard = subprocess.Popen(
                    ["/bin/sh", "-c", script], stdin=subprocess.PIPE, env={}, start_new_session=True
                )
                stack.enter_context(guard)
                stack.callback(guard.kill)
            yield
        finally:
            _kill(process)


def _kill(process: subprocess.Popen[bytes]) -> None:
    # Descendants may have left the group, and Windows has no groups.
    descendants = []
    if process.returncode is None:
        with suppress(psutil.Error):
            descendants = psutil.Process(process.pid).children(recursive=True)
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    for descendant in descendants:
        with suppress(psutil.Error):
            descendant.kill()
    process.wait()


def _read(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MAX_OUTPUT_BYTES).decode(errors="replace")
