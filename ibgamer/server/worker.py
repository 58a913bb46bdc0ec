"""A long job's own process. It reads one order, and writes its progress and outcome as lines of JSON.

The end of its standard input is its Ctrl-C, so it also stops when the server dies, however that happens.
"""

import _thread
import contextlib
import json
import os
import signal
import sys
import threading
import time
import warnings

import psutil

from ibgamer.errors import IbgamerError, IbgamerWarning
from ibgamer.games.library import Library
from ibgamer.play.events import Event, Notice
from ibgamer.play.pool import LocalPool
from ibgamer.server.orders import ORDERS
from ibgamer.server.progress import Tracker
from ibgamer.server.wire import Json

GRACE_SECONDS = 15
_REPORT_EVERY_SECONDS = 0.2


def kill_family(pid: int) -> None:
    with contextlib.suppress(psutil.Error):
        head = psutil.Process(pid)
        for process in [*head.children(recursive=True), head]:
            with contextlib.suppress(psutil.Error):
                process.kill()


class _Reporter:
    def __init__(self) -> None:
        self._tracker = Tracker()
        self._lock = threading.Lock()
        self._finished = False
        # What a library prints goes to standard error, and not among our lines.
        self._out = os.fdopen(os.dup(1), "w", encoding="ascii")
        os.dup2(2, 1)

    def hear(self, event: Event) -> None:
        self._tracker(event)

    def warn(self, message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        if issubclass(category, IbgamerWarning) and str(message) not in self._tracker.now.notices:
            self.hear(Notice(str(message)))

    def keep_reporting(self) -> None:
        sent = None
        while True:
            if (now := self._tracker.now) is not sent:
                sent = now
                self.write({})
            time.sleep(_REPORT_EVERY_SECONDS)

    def write(self, outcome: Json) -> None:
        with self._lock, contextlib.suppress(OSError):
            if not self._finished:
                self._finished = bool(outcome)
                line = json.dumps({"progress": self._tracker.now.model_dump(), **outcome})
                print(line, file=self._out, flush=True)


def _stop_with_the_server(orders: int) -> None:
    while os.read(orders, 1024):
        pass
    _thread.interrupt_main()
    time.sleep(GRACE_SECONDS)
    kill_family(os.getpid())


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    request, reporter = json.loads(sys.stdin.readline()), _Reporter()
    # On Windows, a child that inherits a pipe which is being read hangs as it starts.
    orders = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    warnings.showwarning = reporter.warn
    try:
        threading.Thread(target=_stop_with_the_server, args=(orders,), daemon=True).start()
        threading.Thread(target=reporter.keep_reporting, daemon=True).start()
        order = ORDERS[request["kind"]].model_validate(request["order"])
        with LocalPool() as pool:
            outcome = {"report": order.run(Library().find(request["game"]), pool, reporter.hear)}
    except KeyboardInterrupt:
        outcome = {"stopped": {}}
    except (IbgamerError, OSError) as error:
        return reporter.write({"error": str(error)})
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return reporter.write(outcome)


if __name__ == "__main__":
    main()
