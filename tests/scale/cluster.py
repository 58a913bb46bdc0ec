"""A real Ray cluster of two nodes with one CPU each, on loopback."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from ibgamer.browser.find import find_browser

# Without these, Ray looks for this machine's outside address and reports its use.
LOOPBACK_ONLY = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "disabled",
}
_NODE = ["--node-ip-address=127.0.0.1", "--num-cpus=1", "--num-gpus=0", "--object-store-memory=100000000"]
_ANY_PORTS = ["--min-worker-port=0", "--max-worker-port=0", "--dashboard-agent-listen-port=0"]


class Cluster:
    def __init__(self, home):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.address = f"127.0.0.1:{self._port}"
        self.nodes = []
        self._home = home
        self._started = []
        # A head that finds no such file asks the clouds' metadata services where it is, even with reports off.
        (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")

    def start(self):
        self._node("--head", f"--port={self._port}", "--include-dashboard=false", f"--temp-dir={self._home}")
        self._node(f"--address={self.address}")

    def workers(self, node):
        return [each for each in self.nodes[node].children(True) if each.name().startswith("ray::Worker")]

    def kill(self, node):
        family = [self.nodes[node], *self.nodes[node].children(recursive=True)]
        self._started += family
        _kill(family)

    def stop(self):
        for node in self.nodes:
            with contextlib.suppress(psutil.Error):
                self._started += [node, *node.children(recursive=True)]
        _kill(self._started)
        psutil.wait_procs(self.nodes, 10)

    def _node(self, *arguments):
        own = {"HOME": str(self._home), "IBGAMER_HOME": str(self._home / "ibgamer"), "PYTHONUNBUFFERED": "1"}
        log = self._home / f"node-{len(self.nodes)}.log"
        with log.open("w") as file:
            node = psutil.Popen(
                [Path(sys.executable).with_name("ray"), "start", "--block", *_NODE, *_ANY_PORTS, *arguments],
                env=os.environ | LOOPBACK_ONLY | own | {"IBGAMER_BROWSER": str(find_browser())},
                cwd=self._home,
                stdout=file,
                stderr=subprocess.STDOUT,
            )
        self.nodes.append(node)
        while "Ray runtime started" not in log.read_text():
            assert node.poll() is None, log.read_text()
            time.sleep(0.1)


def _kill(processes):
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


@contextlib.contextmanager
def two_nodes():
    # Not pytest's folder: Ray's sockets need a short path.
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as home:
        cluster = Cluster(Path(home))
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop()
