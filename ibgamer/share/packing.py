"""A game as a repo holds it: the files that others need, and its entry in the index."""

import re
from dataclasses import dataclass
from pathlib import Path

from ibgamer.errors import BadInput, warn
from ibgamer.games.checkpoints import STUDENTS, Checkpoint, find_checkpoint
from ibgamer.games.configs import live_floor_ms, offered_configs
from ibgamer.games.definition import Config, is_web_address
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.play.measuring import timestamp
from ibgamer.share.contents import Files, copy_files, entries_under, files_of, is_personal, sha256_of, some
from ibgamer.share.index import Entry, File, Play, clash, path_problem
from ibgamer.share.moving import obstacle, outside_place, require_readable, settle
from ibgamer.share.privacy import Scrubber

_PARTS = re.compile(
    r"game\.json|training\.json|thumbnail\.png|LICENSE|playtest\.(ya?ml|json)"
    r"|profiles/v\d+\.json|(windows|samples|golden)/.*"
)


@dataclass(frozen=True)
class Package:
    game: Game
    folder: Path
    """A copy, which nothing else changes between the checks and the upload."""
    plays: list[Play]

    @property
    def files(self) -> Files:
        """By their paths in the repo."""
        return {f"games/{self.game.id}/{name}": path for name, path in entries_under(self.folder).items()}

    def entry(self) -> Entry:
        copy = Game(self.folder)
        files = [
            File(path=name, size=path.stat().st_size, sha256=sha256_of(path))
            for name, path in self.files.items()
        ]
        definition = copy.definition
        return Entry(
            id=copy.id,
            name=definition.name,
            url=definition.url,
            goal=definition.goal,
            score_label=definition.score.label,
            active_version=copy.active_version(),
            versions=copy.versions(),
            plays=self.plays,
            files=files,
            size=sum(file.size for file in files),
            pushed_at=timestamp(),
        )


def pack(game: Game, parent: Path) -> Package:
    require_readable(game, str(game.folder))
    if place := outside_place(game):
        raise BadInput(
            f"The page of {game.id} is outside its folder ({place}), so nobody else could play it. Copy the "
            f"page into {game.folder} and set `url` to its path from there, or set `url` to its address."
        )
    plays, checkpoints = _plays(game)
    files, copy = _shared_files(game, checkpoints), Game(parent / game.id)
    copy_files(files, copy.folder)
    settle(copy, game.folder, game.active_version())
    scrubber = Scrubber(game.roots)
    for name, path in entries_under(copy.folder).items():
        try:
            scrubber.scrub(name, path)
        except BadInput as error:
            warn(f"{str(error).replace(str(path), str(files[name]))} It is shared as it is.")
    if problem := obstacle(Game(copy.folder)):
        raise BadInput(f"{game.id} would not play. {problem.replace(str(copy.folder), str(game.folder))}")
    return Package(game, copy.folder, plays)


def _shared_files(game: Game, checkpoints: list[Checkpoint]) -> Files:
    definition = game.definition
    builds = [definition, *([definition.fast_build()] if definition.fast else [])]
    scripts = {build.perception.script for build in builds}
    has_page = not all(is_web_address(build.url) for build in builds)
    files = {
        name: path
        for name, path in files_of(game).items()
        if not is_personal(name) and not re.match(r"(mlp|laya)/v\d", name)
        if has_page or name in scripts or _PARTS.fullmatch(name)
    }
    for checkpoint in checkpoints:
        inside = entries_under(checkpoint.folder)
        inside.pop("resume.pt", None)
        files |= {
            f"{checkpoint.student}/{checkpoint.folder.name}/{name}": path for name, path in inside.items()
        }
    if odd := [name for name in files if path_problem(name)]:
        raise BadInput(
            f"{game.id} cannot be shared with {some(odd)}: {path_problem(odd[0])}. Rename or move it."
        )
    if twice := clash(files):
        raise BadInput(f"{game.id} has two paths that differ only in case, as in {twice}. Rename one.")
    return files


def _plays(game: Game) -> tuple[list[Play], list[Checkpoint]]:
    """Each engine and clock that is offered and can play, and the checkpoints that they need."""
    plays, checkpoints, active = [], [], game.active_version()
    for config in offered_configs(game):
        if not (version := config.version or active):
            continue
        profile = game.profile(version)
        student = next((name for name in STUDENTS if name == config.engine), None)
        checkpoint = find_checkpoint(game, profile, student) if student else None
        # Jev can try any game. It is listed where game.json offers it, or where nothing else plays.
        able = {"rules": profile.teacher, "jev": game.definition.configs or not profile.teacher}
        if checkpoint or able.get(config.engine):
            plays.append(_play(config, profile, checkpoint))
            checkpoints += [checkpoint] if checkpoint else []
    return plays, checkpoints


def _play(config: Config, profile: Profile, checkpoint: Checkpoint | None) -> Play:
    scores = None
    if checkpoint:
        scores = checkpoint.report.lagged if config.live else checkpoint.report.student
    elif config.engine == "rules" and profile.results:
        scores = profile.results.realtime if config.live else profile.results
    return Play(
        engine=config.engine,
        live=config.live,
        version=profile.version,
        lag_ms=live_floor_ms(config, profile) if config.live else None,
        checkpoint=checkpoint.folder.name if checkpoint else None,
        mean=round(scores.mean, 2) if scores else None,
    )
