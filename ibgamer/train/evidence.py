"""What the trainer is shown of the best version's games on the training seeds, and of no others.

Games are measured without a trace. A seed gives the same game again, so the few that are worth telling are
then played once more for their frames, and once more for their pictures.
"""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.games.window import Window
from ibgamer.llm.brevity import film, shrunk
from ibgamer.play.batch import Observation
from ibgamer.play.player import Player
from ibgamer.train.arena import Arena, Played, Sheet
from ibgamer.train.kinds import Sighting, sightings
from ibgamer.train.moments import Moment, moments, reading_of
from ibgamer.train.recording import Recording, outcome, record, window_of

_WORST_GAMES = 3
_WINDOWS = 4
_DECISIONS = 25
_DECISIONS_BUDGET = 9000
_FRAMES_BUDGET = 11000
_SPREAD_STATES = 6
_SIGHTINGS = 30
_OPENING_FRAMES = 40
_PICTURE_LEAD_MS = 150
_PROBLEM_KINDS = (
    "read-error",
    "score-error",
    "extractor-error",
    "teacher-error",
    "askWhen-error",
    "aim-error",
)


@dataclass
class Evidence:
    mean: float
    random_mean: float
    games: list[str]
    ignores_seed: bool
    actions: dict[str, int]
    problems: list[str]
    stripped: dict[str, int]
    sightings: list[str] = field(default_factory=list)
    stories: list[dict[str, Any]] = field(default_factory=list)
    windows: dict[str, Window] = field(default_factory=dict)
    """Only those that a kept version's tests name are ever saved."""
    images: dict[str, bytes] = field(default_factory=dict)
    opening: Window | None = None
    new_kinds: list[str] = field(default_factory=list)


def gather(
    game: Game, arena: Arena, best: Profile, sheet: Sheet, random: Sheet, known: Collection[str]
) -> Evidence:
    """`known` are the kinds of things that earlier requests have shown."""
    evidence = _overview(sheet, random)
    told = _worth_telling(sheet)
    specs = [replace(arena.spec(best, played.result.seed, played.lag_ms), trace=True) for played in told]
    recordings = [
        (p, r) for p, r in zip(told, record(arena.pool, specs, arena.listener), strict=True) if r.trace
    ]
    if not recordings:
        return evidence
    evidence.opening = window_of(recordings[-1][1].trace[:-1][:_OPENING_FRAMES])
    _add_sightings(evidence, [recording for _, recording in recordings], known)

    found = [moments(recording.trace, recording.result.ended) for _, recording in recordings]
    # Each game's first moment comes before any game's second.
    ranked = sorted((rank, index) for index, its in enumerate(found) for rank in range(len(its)))[:_WINDOWS]
    chosen = [[its[rank] for rank, game in ranked if game == index] for index, its in enumerate(found)]
    pictures = _pictures(arena, best, recordings, chosen)
    for (played, recording), its_moments, its_pictures in zip(recordings, chosen, pictures, strict=True):
        windows = [
            _add_window(evidence, game, best, recording, moment, its_pictures) for moment in its_moments
        ]
        evidence.stories.append(
            {"title": _title(played), "overview": _spread(recording.trace), "windows": windows}
        )
    return evidence


def _overview(sheet: Sheet, random: Sheet) -> Evidence:
    results = sheet.results
    problems: Counter[str] = Counter(result.error for result in results if result.error)
    for result in results:
        problems.update({f"{n.kind}: {n.detail}": n.count for n in result.notes if n.kind in _PROBLEM_KINDS})
    return Evidence(
        mean=sheet.mean,
        random_mean=random.mean,
        games=[
            f"{_title(played)}; last reading {played.result.totals.reading[:200]}" for played in sheet.games
        ],
        ignores_seed=len(sheet.by_seed) > 1 and len({result.digest for result in results}) == 1,
        actions=dict(sum((Counter(result.totals.actions) for result in results), Counter())),
        problems=[f"{problem} ({times} times)" for problem, times in problems.most_common(8)],
        stripped=sheet.stripped,
    )


def _title(played: Played) -> str:
    result = played.result
    lag = "" if played.lag_ms is None else f" at {played.lag_ms} ms of lag"
    return f"Seed {result.seed}{lag}: {outcome(result)}"


def _worth_telling(sheet: Sheet) -> list[Played]:
    """The worst games, and the best, which has seen the most of the game."""
    distinct = {played.result.digest: played for played in reversed(sheet.games)}
    ranked = sorted(
        distinct.values(), key=lambda p: (p.result.ended != "game-over", p.result.score, p.result.seed)
    )
    rest = ranked[_WORST_GAMES:]
    return ranked[:_WORST_GAMES] + ([max(rest, key=lambda played: played.result.score)] if rest else [])


def _add_sightings(evidence: Evidence, recordings: list[Recording], known: Collection[str]) -> None:
    found: dict[str, Sighting] = {}
    for recording in recordings:
        sightings(recording.trace, recording.result.seed, found)
    # The latest are the likeliest to belong to a phase that the profile has never met.
    new = sorted((kind for kind in found if kind not in known), key=lambda kind: -found[kind].game_ms)
    evidence.new_kinds = new[:_SIGHTINGS]
    evidence.sightings = [
        f"seed {found[kind].seed} t={found[kind].game_ms} {kind[:80]}: {shrunk(found[kind].example, 250)}"
        for kind in evidence.new_kinds
    ]


def _picture_ms(trace: Sequence[Observation], moment: Moment) -> int:
    return max(0, trace[moment.end].game_ms - _PICTURE_LEAD_MS)


def _pictures(
    arena: Arena, best: Profile, recordings: list[tuple[Played, Recording]], chosen: list[list[Moment]]
) -> list[dict[int, bytes]]:
    specs = []
    for (played, recording), its_moments in zip(recordings, chosen, strict=True):
        spec = arena.spec(best, played.result.seed, played.lag_ms)
        assert isinstance(spec.player, Player)
        times = sorted({_picture_ms(recording.trace, moment) for moment in its_moments})
        player = replace(spec.player, seconds=max(times, default=0) / 1000)
        specs.append(replace(spec, player=player, pictures_at_ms=tuple(times)))
    return [recording.pictures for recording in record(arena.pool, specs, arena.listener)]


def _add_window(
    evidence: Evidence,
    game: Game,
    best: Profile,
    recording: Recording,
    moment: Moment,
    pictures: dict[int, bytes],
) -> dict[str, Any]:
    seed, frames = recording.result.seed, moment.frames(recording.trace)
    names = (f"v{best.version}-seed{seed}" + (f"-{number}" if number > 1 else "") for number in count(1))
    id = next(
        name for name in names if name not in evidence.windows and not game.file(f"windows/{name}.json")
    )
    evidence.windows[id] = window_of(frames, id, seed, best.version)
    if picture := pictures.get(_picture_ms(recording.trace, moment)):
        evidence.images[f"{id}.png"] = picture
    labelled = [(f"#{index} t={seen.game_ms}", json.loads(seen.raw)) for index, seen in enumerate(frames)]
    return {
        "id": id,
        "last": len(frames) - 1,
        "why": moment.why,
        "image": picture and f"{id}.png",
        "decisions": _decisions(frames, best),
        "frames": film(labelled, _FRAMES_BUDGET, keep_end=True),
    }


def _decisions(frames: Sequence[Observation], profile: Profile) -> str:
    """The last ones in full, and before them each change of action: a loss is often decided early."""
    lines: list[str] = []
    for index, seen in enumerate(frames):
        action = "(not asked)" if seen.action is None else profile.actions[seen.action].id
        if index >= len(frames) - _DECISIONS or index == 0 or seen.action != frames[index - 1].action:
            lines.append(f"#{index} {shrunk(json.loads(seen.state or 'null'), 1200)} -> {action}")
    while len(lines) > 1 and sum(map(len, lines)) > _DECISIONS_BUDGET:
        del lines[0]
    return "\n".join(lines)


def _spread(trace: Sequence[Observation]) -> str:
    def evenly(parts: int) -> list[Observation]:
        return [
            trace[index] for index in sorted({(len(trace) - 1) * part // parts for part in range(parts + 1)})
        ]

    scores = ", ".join(f"{seen.game_ms / 1000:.0f} s: {reading_of(seen).get('score')}" for seen in evenly(12))
    states = [
        f"t={seen.game_ms} {shrunk(json.loads(seen.state or 'null'), 700)}"
        for seen in evenly(_SPREAD_STATES - 1)
    ]
    return "\n".join([scores, *states])
