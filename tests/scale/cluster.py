"""A real Ray cluster of two nodes with one CPU each, on loopback."""

import contextlib
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import psutil

from ibgamer.browser.find import find_browser

# Without these, Ray looks for this machine's outside address and reports its use.
LOOPBACK_ONLY = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "disabled",
}
_START = """
import sys
from ray.cluster_utils import Cluster

cluster = Cluster(enable_token_auth=False)
nodes = [cluster.add_node(include_dashboard=False), cluster.add_node()]
print(cluster.address, *(node.all_processes["raylet"][0].process.pid for node in nodes), flush=True)
sys.stdin.read()
"""


@dataclass
class Cluster:
    address: str
    nodes: list[psutil.Process]

    def workers(self, node):
        return [each for each in self.nodes[node].children(True) if each.name().startswith("ray::Worker")]

    def kill(self, node):
        _kill_family(self.nodes[node])


def _kill_family(head):
    with contextlib.suppress(psutil.Error):
        for process in [head, *head.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                process.kill()


@contextlib.contextmanager
def two_nodes():
    # Not pytest's folder: Ray's sockets need a short path.
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as home:
        # Without this file a head asks the clouds' metadata services where it is, even with reports off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        own = dict.fromkeys(("HOME", "IBGAMER_HOME", "RAY_TMPDIR"), home) | {
            "IBGAMER_BROWSER": str(find_browser())
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", _START]
        with psutil.Popen(command, env=os.environ | LOOPBACK_ONLY | own, cwd=home, **pipes) as keeper:
            try:
                address, *raylets = keeper.stdout.readline().split()
                assert address.startswith("127.0.0.1:")
                yield Cluster(address, [psutil.Process(int(pid)) for pid in raylets])
            finally:
                _kill_family(keeper)
