import argparse
import sys

from benchmarks import (
    adapters,
    environment,
    episodes,
    exactness,
    iteration,
    laya_shape,
    library,
    plans,
    planted,
    soak,
    speed,
    students,
    ui,
)
from ibgamer.errors import IbgamerError

BENCHMARKS = {
    "library": library.scores,
    "live": library.live,
    "survival": library.survival,
    "speed": speed.main,
    "adapters": adapters.main,
    "startup": episodes.startup,
    "memory": episodes.memory,
    "digests": episodes.digests,
    "games": exactness.main,
    "iteration": iteration.main,
    "mlp": students.mlp,
    "laya": students.laya,
    "laya-shape": laya_shape.main,
    "gym": environment.gym,
    "help": environment.help_time,
    "plans": plans.main,
    "ui": ui.main,
    "planted": planted.main,
    "clean": planted.clean,
    "soak": soak.main,
}

parser = argparse.ArgumentParser("python -m benchmarks", description="See docs/benchmarks.md.")
parser.add_argument("benchmark", choices=BENCHMARKS)
parser.add_argument("only", nargs="*", help="the games or adapters to measure; by default, all")
arguments = parser.parse_args()
try:
    BENCHMARKS[arguments.benchmark](arguments.only)
except IbgamerError as error:
    sys.exit(str(error))
