"""Says when a page is no longer the one that a profile or a replay was made on."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from ibgamer.play.player import Pacing, Player
from ibgamer.play.result import Result

_NAMED = 3
_ROUNDING = 0.01  # Saved scores have two decimals.


def fingerprint(result: Result) -> dict[str, str]:
    """By path alone, so that the same build matches on another port or host."""
    return dict(sorted((urlsplit(url).path, digest) for url, digest in result.scripts.items()))


def changed_scripts(before: Mapping[str, str], result: Result) -> str | None:
    """Names the scripts whose code is no longer on the page, under any name."""
    present = set(result.scripts.values())
    changed = [path for path, digest in before.items() if digest not in present]
    if not changed:
        return None
    return ", ".join(changed[:_NAMED]) + (f" and {len(changed) - _NAMED} more" if changed[_NAMED:] else "")


def page_mismatch(player: Player, results: list[Result], game: str) -> str | None:
    measured = player.profile.results
    played = [result for result in results if result.observed]
    if not measured or not played:
        return None
    advice = f"If it still plays well, `ibgamer measure {game}` records the page as it is now."
    if changed := changed_scripts(measured.page or {}, played[0]):
        return f"The page has changed since v{player.version} was trained: {changed}. {advice}"
    alike = (player.engine.name, player.seconds, player.pacing) == ("rules", measured.game_seconds, Pacing())
    scores = dict(zip(measured.seeds or [], measured.scores, strict=False)) if alike else {}
    for result in played:
        before = scores.get(result.seed, result.score)
        if result.ended not in ("error", "stopped") and abs(before - result.score) > _ROUNDING:
            return (
                f"v{player.version} scored {before:.12g} on seed {result.seed} in training, "
                f"and {result.score:.12g} now: the page may have changed. {advice}"
            )
    return None
