"""A profile, an engine and a clock: who plays an episode, as perception/runtime/loop/player.js needs it."""

from dataclasses import dataclass
from typing import Any, Literal

from ibgamer.errors import BadInput, did_you_mean
from ibgamer.games.definition import Definition
from ibgamer.games.game import Game
from ibgamer.games.inputs import Action, Verb
from ibgamer.games.profile import Plan, Profile
from ibgamer.play.engines import Engine

MIN_PAUSED_TICK_MS = 32
_BLIND_TICK_MS = 96
_SCORE_ONLY = "(raw) => ({score: raw?.score ?? 0, over: raw?.over})"


@dataclass(frozen=True)
class Pacing:
    clock: Literal["paused", "simulated", "live"] = "paused"
    lag_ms: tuple[int, int] = (0, 0)
    """Simulated: the range of the lag. Live: the first is the earliest that an input lands."""
    tick_ms: int | None = None
    """In place of the profile's."""
    plan: Plan | None = None
    """Each question is about several moments ahead. It needs one of the two clocks of real time."""
    plan_every_ms: int | None = None
    """Between questions. By default, the next goes as soon as the last is answered."""

    def __post_init__(self) -> None:
        if self.plan and self.clock == "paused":
            raise BadInput("A plan is for real time. Add --realtime, or simulate it with --latency 300.")
        if self.plan_every_ms and not self.plan:
            raise BadInput("--plan-every needs a plan. Add --plan 8x50, with --realtime or --latency.")

    @classmethod
    def lagged(cls, low: int, high: int | None = None, plan: Plan | None = None) -> "Pacing":
        return cls("simulated", (low, low if high is None else high), plan=plan)


@dataclass(frozen=True)
class Player:
    profile: Profile
    source: str
    """Names the profile in messages."""
    engine: Engine
    seconds: float
    pacing: Pacing = Pacing()
    version: int | None = None
    scorer: Profile | None = None
    """For a score that comes from the state: the profile whose extractor has the last word on it."""
    wander: float = 0
    """The share of decisions that are made at random instead."""
    wander_to: int | None = None
    """The index of the action that those decisions choose, instead of any."""
    lead: dict[str, Any] | None = None
    """A replay's script, from whose end it plays on. `seconds` include it."""

    @classmethod
    def of(
        cls,
        game: Game,
        engine: Engine,
        version: int | None,
        seconds: float | None = None,
        pacing: Pacing | None = None,
    ) -> "Player":
        """`version` is None for a game that has no profile, which only blind engines can play."""
        if version is None:
            profile, source = _stand_in(game, engine), f"{game.id}'s controls"
        else:
            profile, source = game.profile(version), str(game.profile_path(version))
        if engine.built_in == "teacher" and not profile.teacher:
            raise BadInput(f"{source} has no teacher (its rules as code). Train it, or try --engine random.")
        if pacing and (plan := pacing.plan) and "slots" not in profile.extractor:
            raise BadInput(
                f"{source} cannot play a plan: its extractor gives no `slots`. "
                f"`ibgamer train {game.reference} --plan {plan.slots}x{plan.slot_ms}` adds them."
            )
        require_verbs(game.definition, profile, source)
        engine = engine.ready(game, profile)
        seconds = seconds or game.definition.budgets.game_seconds
        return cls(profile, source, engine, seconds, pacing or Pacing(), version)

    @property
    def tick_ms(self) -> int:
        floor = MIN_PAUSED_TICK_MS if self.pacing.clock == "paused" else 0
        return self.pacing.tick_ms or max(floor, self.profile.tick_ms)

    def config(self, definition: Definition, seed: int, show_state: bool) -> dict[str, Any]:
        profile, scorer = self.profile, None if definition.score.expression else self.scorer
        plan = self.pacing.plan
        return {
            "policy": policy_config(profile, self.engine, seed if definition.seedable else 1)
            | {
                "engineSeed": seed,
                "wander": self.wander,
                "wanderTo": self.wander_to,
                "scoreFromState": not definition.score.expression,
                "showState": show_state or self.engine.decide is not None or plan is not None,
                "slots": plan and plan.slots,
                "onChange": profile.decide_on == "change" and not plan,
                "scorer": scorer and {"extractor": scorer.extractor, "params": _values(scorer)},
            },
            "actions": [_action(action) for action in profile.actions],
            "timing": {
                "clock": self.pacing.clock,
                "tickMs": self.tick_ms,
                "minLagMs": self.pacing.lag_ms[0],
                "maxLagMs": self.pacing.lag_ms[1],
                # A plan's answers wait for their slots, so it is taken up as soon as it arrives.
                "lagAware": profile.lag_aware and not plan,
                "seed": seed,
            },
            "plan": plan
            and {"slots": plan.slots, "slotMs": plan.slot_ms, "everyMs": self.pacing.plan_every_ms},
            "lead": self.lead,
            "maxHoldMs": profile.max_hold_ms,
            "budgetMs": round(self.seconds * 1000),
            "maxScore": definition.score.max,
        }


def policy_config(profile: Profile, engine: Engine, seed: int) -> dict[str, Any]:
    """What the sandbox compiles; see `PolicyConfig` in perception/runtime/sandbox/policy.js."""
    return {
        "engine": engine.built_in or "host",
        "model": engine.model,
        "extractor": profile.extractor,
        "teacher": profile.teacher if engine.built_in == "teacher" else None,
        # Random play is a floor to compare with, so it must not be told when to act.
        "askWhen": None if engine.built_in in ("random", "idle") else profile.ask_when,
        "params": _values(profile),
        "actions": [
            {"id": action.id, "aims": _parts(action, str), "verbs": [_verb(verb) for verb in action.verbs]}
            for action in profile.actions
        ],
        "seed": seed,
        "onChange": profile.decide_on == "change",
    }


def require_verbs(definition: Definition, profile: Profile, source: str) -> None:
    for action in profile.actions:
        if name := next((verb.name for verb in action.verbs if verb.name not in definition.verbs), None):
            raise BadInput(
                f'{source}: the action "{action.id}" calls the verb "{name}", which is not among the `verbs` '
                f"of game.json.{did_you_mean(name, definition.verbs)}"
            )


def _verb(verb: Verb) -> dict[str, Any]:
    return {"name": verb.name, "args": verb.args, "paths": verb.steps()}


def _values(profile: Profile) -> dict[str, float]:
    return {name: param.value for name, param in profile.params.items()}


def _action(action: Action) -> dict[str, Any]:
    aims = bool(_parts(action, str) or action.verb)
    pointing = {"touch": action.touch, "points": _parts(action, dict), "aims": aims}
    return {"id": action.id, "keys": action.keys or [], **pointing}


def _parts(action: Action, kind: type) -> dict[str, Any]:
    return {name: target for name, target in action.targets().items() if isinstance(target, kind)}


def _stand_in(game: Game, engine: Engine) -> Profile:
    definition = game.definition
    if engine.built_in == "teacher" or engine.load or not (definition.controls or engine.built_in == "idle"):
        otherwise = "random" if definition.controls else "idle"
        raise BadInput(
            f"{game.id} has no profile yet. Make one with `ibgamer train {game.reference}`, "
            f"or try --engine {otherwise}."
        )
    return blind_profile(definition, definition.controls, sees=engine.decide is not None)


def blind_profile(definition: Definition, controls: list[Action] | None, sees: bool = False) -> Profile:
    """Stands in until there is a real one. With `sees`, its state is the raw frame."""
    profile = Profile(
        version=1,
        created_at="never",
        origin="controls",
        tick_ms=_BLIND_TICK_MS,
        actions=[Action(id="wait", description="Do nothing.")],
        instructions=definition.goal,
        extractor="(raw) => raw" if sees else _SCORE_ONLY,
    )
    # There may be more controls than a profile's file can have actions.
    return profile.model_copy(update={"actions": controls or profile.actions})
