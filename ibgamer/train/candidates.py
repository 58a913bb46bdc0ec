"""From a trainer's reply to a profile, and from a profile to what a prompt shows of it."""

import math
from collections.abc import Mapping
from typing import Any

from ibgamer.errors import BadInput
from ibgamer.games.definition import Definition
from ibgamer.games.profile import Plan, Profile
from ibgamer.play.measuring import timestamp

_SETTINGS = ("actions", "params", "tickMs", "decideOn", "maxHoldMs", "askWhen")
_INHERITED = ("extractor", "teacher", "instructions", "actions", "params", "tickMs", "decideOn", "maxHoldMs")
_RANGES = {"tickMs": (32, 500), "maxHoldMs": (10, 10000)}
_MAX_NOTE = 2000


def first_version(reply: Mapping[str, Any], definition: Definition, lag_aware: bool) -> Profile:
    """Raises `BadInput` that names the field."""
    instructions = (
        f"Choose the action that the rules give for the state.\n\n{definition.goal}\n\n{reply['notes']}"
    )
    return _profile({"origin": "setup", "instructions": instructions}, reply, lag_aware)


def next_version(reply: Mapping[str, Any], parent: Profile, lag_aware: bool) -> Profile:
    """What the reply leaves out stays as it is, and old tests always do."""
    old = parent.to_json()
    base = {key: old[key] for key in _INHERITED if key in old}
    same_state = reply.get("extractor") in (None, parent.extractor)
    if same_state and "askWhen" not in reply and parent.ask_when and not reply.get("teacher"):
        base["askWhen"] = parent.ask_when
    if parent.plan and "slots" in (reply.get("extractor") or parent.extractor):
        base["plan"] = old["plan"]
    tests = old.get("tests", [])
    tests += [test for test in reply.get("newTests") or [] if test not in tests]
    base |= {
        "origin": "tuner",
        "parent": parent.version,
        "note": reply["analysis"][:_MAX_NOTE],
        "tests": tests,
    }
    return _profile(base, reply, lag_aware or (parent.lag_aware and _keeps_lag(reply)))


def planned(profile: Profile, plan: Plan | None) -> Profile:
    if plan and "slots" not in profile.extractor:
        raise BadInput("This version plays in plan mode, so its extractor must add `slots` to the state.")
    return profile.changed(plan=plan) if plan else profile


def _keeps_lag(reply: Mapping[str, Any]) -> bool:
    return not reply.get("extractor") or "lagMs" in reply["extractor"]


def _profile(base: dict[str, Any], reply: Mapping[str, Any], lag_aware: bool) -> Profile:
    data = base | {key: reply[key] for key in (*_INHERITED, "askWhen") if reply.get(key) not in (None, "")}
    for key, (low, high) in _RANGES.items():
        if reply.get(key) is not None:
            data[key] = min(high, max(low, math.floor(data[key] + 0.5)))
    for key in ("extractor", "teacher", "askWhen"):
        if reply.get(key):
            data[key] = data[key].strip().rstrip(";")
    if reply.get("params"):
        data["params"] = {name: _holding_its_value(param) for name, param in reply["params"].items()}
    data |= {"version": 1, "createdAt": timestamp()} | ({"lagAware": True} if lag_aware else {})
    return Profile.parse(data, "The reply")


def _holding_its_value(param: Mapping[str, float]) -> dict[str, float]:
    ends = [param["value"], param["min"], param["max"]]
    return {"value": param["value"], "min": min(ends), "max": max(ends)}


def shown(profile: Profile) -> dict[str, Any]:
    """Its results are left out: they hold the hidden seeds' scores."""
    written = profile.to_json()
    return {
        "version": profile.version,
        "extractor": profile.extractor,
        "teacher": profile.teacher,
        "instructions": profile.instructions,
        "tests": written.get("tests", []),
        "settings": {key: written[key] for key in _SETTINGS if written.get(key) is not None},
    }
