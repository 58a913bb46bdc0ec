"""Runs a long job in a process of its own, which keeps its imports and its load away from the live view."""

import contextlib
import json
import subprocess
import sys
import threading

from ibgamer.errors import CannotRun
from ibgamer.games.game import Game
from ibgamer.server.jobs import Job, Jobs
from ibgamer.server.orders import Order
from ibgamer.server.progress import Progress
from ibgamer.server.wire import Json
from ibgamer.server.worker import GRACE_SECONDS, kill_family


def start_order(jobs: Jobs, order: Order, game: Game, subject: str | None = None) -> Job:
    """Whatever is sure to fail is refused here, before there is a job."""
    job = Job(order.kind, subject or game.id, order.model_dump(mode="json"))
    jobs.require_free(job)
    order.check(game)
    return jobs.start(job, lambda: _run(job, game))


def _run(job: Job, game: Game) -> Json:
    with subprocess.Popen(
        # -P: a file in the folder where the server was started is never taken for a module.
        [sys.executable, "-P", "-m", "ibgamer.server.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=-1,
        start_new_session=True,
    ) as process:
        assert process.stdin
        assert process.stdout
        request = {"kind": job.kind, "order": job.order, "game": game.reference}
        process.stdin.write(json.dumps(request).encode() + b"\n")
        process.stdin.flush()
        last_resort = threading.Timer(GRACE_SECONDS + 3, kill_family, [process.pid])
        last_resort.daemon = True
        outcome: Json = {}

        def stop() -> None:
            if process.stdin and not process.stdin.closed:
                with contextlib.suppress(OSError):
                    process.stdin.close()
                last_resort.start()

        with job.switch.calling(stop):
            for line in process.stdout:
                outcome = json.loads(line) if line.endswith(b"\n") else {}
                job.tracker.now = Progress.model_validate(outcome.get("progress", job.tracker.now))
            process.wait()
        last_resort.cancel()
    return _report(outcome, job, process.returncode)


def _report(outcome: Json, job: Job, code: int) -> Json:
    if "report" in outcome:
        report: Json = outcome["report"]
        return report
    if job.switch.is_off:
        raise KeyboardInterrupt
    raise CannotRun(
        outcome.get("error")
        or f"The job's process ended with code {code}. The terminal of `ibgamer ui` may say why."
    )
