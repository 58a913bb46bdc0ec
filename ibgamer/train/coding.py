"""Has the trainer write a version's instructions as code, when it has no teacher."""

from dataclasses import replace
from typing import Any

from ibgamer.distill import vetting
from ibgamer.distill.ground import Ground, Outing
from ibgamer.distill.teachers import BadTeacher, logged_rows, spread
from ibgamer.games.profile import Profile
from ibgamer.llm import schemas
from ibgamer.play.engines import RANDOM
from ibgamer.play.events import Notice, Status
from ibgamer.play.measuring import timestamp
from ibgamer.train.candidates import shown
from ibgamer.train.proposing import Question, propose
from ibgamer.train.training import ready_trainer, work_folder

_EXAMPLES = 60
_MAX_EXAMPLE_CHARACTERS = 1500


def write_teacher(ground: Ground) -> Profile:
    """Saves it as a new version, which plays if the old one did."""
    game, profile, listener = ground.game, ground.profile, ground.listener
    listener(Notice(f"v{profile.version} has no rules as code, so the trainer is asked for them."))

    def build(reply: dict[str, Any]) -> Profile:
        return profile.changed(teacher=reply["teacher"])

    def examine(candidate: Profile) -> list[str]:
        return vetting.faults_or_failure(replace(ground, profile=candidate))

    with ready_trainer(work_folder(game), listener) as trainer:
        variables = {"game": game.definition, "profile": shown(profile), "examples": _examples(ground)}
        proposal = propose(trainer, Question("teacher", schemas.TEACHER, variables), build, examine, listener)
    if proposal.value is None or proposal.problems:
        raise BadTeacher(f"The trainer's rules are unfit to teach. {proposal.problems[0]} Try again.")
    active = game.active_version()
    note = f"The instructions of v{profile.version} as code."
    saved = game.add_version(
        proposal.value.changed(parent=profile.version, origin="teacher", note=note, created_at=timestamp())
    )
    game.activate(saved.version if active in (None, profile.version) else active)
    listener(Notice(f"Saved the rules as v{saved.version}."))
    return saved


def _examples(ground: Ground) -> list[str]:
    """Logged decisions, as many of each action; or else bare states."""
    rows, actions = logged_rows(ground.game, ground.profile), ground.actions
    if not rows:
        ground.listener(Status("sampling states"))
        trips = ground.play(RANDOM, [Outing(seed) for seed in (101, 202)])
        states = list(dict.fromkeys(state for trip in trips for state in trip.moves))
        return [state[:_MAX_EXAMPLE_CHARACTERS] for state in spread(states, _EXAMPLES // 2)]
    return [
        f"{state[:_MAX_EXAMPLE_CHARACTERS]} -> {id}"
        for index, id in enumerate(actions)
        for state in spread(
            list(dict.fromkeys(row.state for row in rows if row.choice == index)),
            max(2, _EXAMPLES // len(actions)),
        )
    ]
