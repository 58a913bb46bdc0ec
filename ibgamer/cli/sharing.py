"""The `library` commands that bring games in and take them out. Each imports its job only when it runs."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ibgamer import settings
from ibgamer.cli import options as shared
from ibgamer.cli.output import err, number, plain, print_json, print_table, remark, say
from ibgamer.cli.progress import showing_progress
from ibgamer.games.library import Library
from ibgamer.play.events import Event, Notice, Status
from ibgamer.share.contents import size_text
from ibgamer.share.folders import export_game, import_game
from ibgamer.share.installing import TRUST
from ibgamer.wording import counted

Repo = Annotated[
    str | None,
    typer.Option(metavar="OWNER/NAME", help="By default IBGAMER_HF_REPO, or else IronBee Gamer's library."),
]
Revision = Annotated[str | None, typer.Option(help="A branch, a tag or a commit. By default, main.")]
Replace = Annotated[
    bool, typer.Option("--replace", help="Move your own files of the game to the trash. Decision logs stay.")
]

_HELD = {
    "missing": "-",
    "built-in": "a built-in game",
    "installed": "installed",
    "update": "an update is ready",
    "local": "your own",
}


def export(
    game: shared.GameName,
    folder: Annotated[Path, typer.Argument(help="The game goes into FOLDER/<id>.")],
    as_json: shared.AsJson = False,
) -> None:
    """Write a game as one folder, with every version, its students and its decision logs."""
    copied = export_game(Library().find(game), folder)
    if as_json:
        return print_json(copied.to_json())
    return say(
        f"Exported {copied.game.id}, with {_versions(copied.game.versions())}, to {copied.game.folder}."
    )


def import_(
    folder: Annotated[Path, typer.Argument(help="A game's folder, or a folder that holds one.")],
    replace: Replace = False,
    as_json: shared.AsJson = False,
) -> None:
    """Copy a game's folder into the library. It holds code: take it only from people you trust."""
    copied = import_game(folder, replace=replace)
    remark("note", TRUST)
    if as_json:
        return print_json(copied.to_json())
    return say(
        f"Imported {copied.game.id}, with {_versions(copied.game.versions())}.{_moved(copied.replaced)}"
    )


def hf(repo: Repo = None, revision: Revision = None, as_json: shared.AsJson = False) -> None:
    """List the games of a Hugging Face repo, and what you have of each."""
    from ibgamer.share.shelf import Shelf

    shown = Shelf.open(repo, revision).to_json()
    if as_json:
        print_json(shown)
    else:
        say(f"{shown['repo']} at {shown['commit'][:7]}", "bold")
        print_table(
            ["id", "name", "engines and mean scores", ">size", "you have"],
            (
                [
                    game["id"],
                    game["name"],
                    _plays(game["plays"]),
                    size_text(game["size"]),
                    _HELD[game["state"]],
                ]
                for game in shown["games"]
            ),
        )
        say(f"\n`ibgamer library pull GAME --repo {shown['repo']}` downloads one.")
        remark("note", TRUST)
    for problem in shown["broken"].values():
        remark("warning", problem)


def pull(
    games: Annotated[list[str], typer.Argument(help="Ids, as `ibgamer library hf` lists them.")],
    repo: Repo = None,
    revision: Revision = None,
    replace: Replace = False,
    as_json: shared.AsJson = False,
) -> None:
    """Download games from a Hugging Face repo. They hold code: take them only from people you trust."""
    from ibgamer.share import pulling
    from ibgamer.share.shelf import Shelf

    shelf, ids, pulled = Shelf.open(repo, revision), list(dict.fromkeys(games)), []
    for id in ids:
        pulling.check_pull(shelf, id, replace=replace, library=Library())
    remark("note", TRUST)
    for id in ids:
        with showing_progress("pull") as listener:
            done = pulling.pull(shelf, id, listener, replace=replace)
        pulled.append(done.to_json())
        if as_json:
            continue
        if done.was == "installed":
            say(f"{id} is up to date.")
        else:
            verb = "Updated" if done.was == "update" else "Pulled"
            say(f"{verb} {id} from {shelf.hub.repo} at {shelf.commit[:7]}.{_moved(done.replaced)}")
    if as_json:
        print_json({"repo": shelf.hub.repo, "commit": shelf.commit, "games": pulled})


def push(
    games: Annotated[
        list[str] | None,
        typer.Argument(help="Ids or folders. By default, all that you have added or trained."),
    ] = None,
    repo: Annotated[
        str | None, typer.Option(metavar="OWNER/NAME", help="Needed, unless IBGAMER_HF_REPO names it.")
    ] = None,
    public: Annotated[
        bool, typer.Option("--public", help="Create the repo public, and not private.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite a game that someone else has pushed.")
    ] = False,
    licence: Annotated[
        Path | None,
        typer.Option("--license", metavar="FILE", help="By default the repo's own, or MIT for a new one."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check and list the files; send nothing.")
    ] = False,
    as_json: shared.AsJson = False,
) -> None:
    """Share games in a Hugging Face repo, as one commit."""
    from ibgamer.share import pushing

    library = Library()
    found = [library.find(game) for game in games] if games else pushing.own_games(library)
    options = pushing.PushOptions(repo, public, replace, licence and settings.expand(licence), dry_run)
    done = pushing.push(found, options, _tell)
    if as_json:
        return print_json(done.to_json())
    if done.commit is None:
        files = [file for entry in done.entries for file in entry.files]
        print_table(["file", ">size"], ([file.path, size_text(file.size)] for file in files))
        return say(f"\nThese would go to {done.repo}, with the index, the model card and the licence.")
    if not done.changed:
        return say(f"{done.url} is up to date.")
    print_table(
        ["id", "engines and mean scores", ">files", ">size"],
        (
            [entry.id, _plays(entry.model_dump()["plays"]), len(entry.files), size_text(entry.bytes)]
            for entry in done.entries
        ),
    )
    return say(f"\nPushed to {done.url} ({'public' if done.public else 'private'}) as {done.commit[:7]}.")


def _tell(event: Event) -> None:
    """In lines, because the Hub's client draws its own bars for an upload."""
    if isinstance(event, Status | Notice):
        err.print(plain(f"push: {event.text}"))


def _plays(plays: list[dict[str, Any]]) -> str:
    def words(play: dict[str, Any]) -> str:
        score = "" if play["mean"] is None else f" {number(play['mean'])}"
        return f"{play['engine']}{' live' * play['live']}{score}"

    return "; ".join(map(words, plays)) or "not trained"


def _versions(versions: list[int]) -> str:
    return counted(len(versions), "version")


def _moved(place: Path | None) -> str:
    return f" What you had is now in {place}." if place else ""
