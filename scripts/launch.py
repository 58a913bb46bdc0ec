"""scripts/start: set up what is missing, then run ibgamer."""

from typing import NoReturn

from bootstrap import BIN, ensure_browser, ensure_package
from host import become, run_script

DEFAULT_ARGUMENTS = ["ui", "--open"]


def teaches(arguments: list[str]) -> bool:
    """Only then is PyTorch worth its download."""
    words = {part for argument in arguments for part in argument.split("=")}
    if words & {"-h", "--help"}:
        return False
    trains_a_student = arguments[:1] == ["train"] and bool(words & {"mlp", "laya"})
    return (
        trains_a_student
        or arguments[:1] == ["distill"]
        or arguments[:2] in (["laya", "setup"], ["laya", "distill"])
    )


def main(arguments: list[str]) -> NoReturn:
    clustered = any(argument.split("=")[0] == "--cluster" for argument in arguments)
    ensure_package(extras=["learn"] * teaches(arguments) + ["ray"] * clustered)
    ensure_browser()
    become(BIN / "ibgamer", *(arguments or DEFAULT_ARGUMENTS))


if __name__ == "__main__":
    run_script(main)
