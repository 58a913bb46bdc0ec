"""Plays a checkpoint in IronBee Gamer's format, through its makers' `laya` package."""

import importlib
import shutil
import tempfile
import threading
from pathlib import Path
from typing import Any

from ibgamer.errors import BadInput, CannotRun
from ibgamer.files import read_json, write_json
from ibgamer_laya.manifest import damaged, first_line
from ibgamer_laya.text import TooLong

WEIGHTS = "model.safetensors"
CONFIG = "rl_agent_config.json"
_DTYPES = {"bf16": "bfloat16", "fp16": "float16", "off": "float32"}


def holds(folder: Path) -> bool:
    return (folder / WEIGHTS).exists() or (folder / CONFIG).exists()


class MakersPredictor:
    """Reads the instructions and the options with every state."""

    actions: list[str] | None = None

    def __init__(self, folder: Path) -> None:
        for name in (WEIGHTS, CONFIG, "tokenizer", "encoder"):
            if not (folder / name).exists():
                raise damaged(folder, f"it has no {name}")
        config = read_json(folder / CONFIG)
        amp = _recorded_amp(folder / CONFIG, config)
        self._agent, self._lock = _load(_package(folder), folder, config), threading.Lock()
        # The package would choose by the device, but a model can collapse in another precision than its own.
        self._agent.dtype = getattr(importlib.import_module("torch"), _DTYPES[amp])
        self._agent.amp_enabled, self._agent.mps_amp_min_rows = amp != "off", 1
        self.predict(None, {"a": "a", "b": "b"}, "")

    def predict(self, state: Any, criteria: dict[str, str], instructions: Any) -> dict[str, float]:
        question = {"type": "choice", "criteria": criteria, "instructions": instructions or "Choose."}
        try:
            with self._lock:
                reply = self._agent.system_one({"game": state}, {"action": question})
        except (TypeError, ValueError) as error:
            raise BadInput(f"The laya package refused the question: {first_line(error)}.") from None
        if dropped := reply["usage"].get("state_tokens_dropped"):
            raise TooLong(f"its last {dropped} tokens do not fit")
        rounded = reply["answers"]["action"]["probabilities"]
        return {action: rounded[action] / sum(rounded.values()) for action in criteria}


def _recorded_amp(path: Path, config: Any) -> str:
    training = config.get("ibgamer", {"amp": "off"}) if isinstance(config, dict) else None
    amp = training.get("amp", "bf16") if isinstance(training, dict) else None
    if not isinstance(amp, str) or amp not in _DTYPES:
        raise damaged(path, f"ibgamer.amp must be one of {', '.join(_DTYPES)}")
    return amp


def _package(folder: Path) -> Any:
    try:
        # Not `import laya`, which succeeds on this project's own folder of that name.
        return importlib.import_module("laya.agent")
    except ImportError:
        raise CannotRun(
            f"{folder} is in IronBee Gamer's format, which needs the laya package. Run `python -m pip "
            "install laya`, or make a checkpoint that needs none with `ibgamer laya distill`."
        ) from None


def _load(package: Any, folder: Path, config: Any) -> Any:
    """From a copy, because the package rewrites the tokenizer's files."""
    with tempfile.TemporaryDirectory(prefix="ibgamer-laya-", ignore_cleanup_errors=True) as name:
        copy = Path(name)
        try:
            for part in ("tokenizer", "encoder"):
                shutil.copytree(folder / part, copy / part, copy_function=shutil.copyfile)
                (copy / part).chmod(0o700)
            write_json(copy / CONFIG, config)
            try:
                (copy / WEIGHTS).symlink_to((folder / WEIGHTS).resolve())
            except OSError:  # Windows allows links only to some users.
                shutil.copyfile(folder / WEIGHTS, copy / WEIGHTS)
            return package.load(name)
        except Exception as error:  # PyTorch, transformers and safetensors each have their own.
            raise damaged(folder, str(error).replace(name, str(folder))) from None
