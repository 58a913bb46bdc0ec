from typing import Annotated, Any

import typer

from ibgamer.cli import options as shared
from ibgamer.cli import sharing
from ibgamer.cli.output import number, print_facts, print_json, print_table, remark, say
from ibgamer.errors import BadInput
from ibgamer.games.configs import warn_if_pinned
from ibgamer.games.library import Library
from ibgamer.games.summary import details, summary
from ibgamer.play.roster import readiness

library = typer.Typer(help="List, inspect, manage and share games.", no_args_is_help=True)


@library.command("list")
def list_games(as_json: shared.AsJson = False) -> None:
    """List the built-in games and your own."""
    games: list[dict[str, Any]] = []
    broken: dict[str, str] = {}
    for id in Library().ids():
        try:
            games.append(summary(Library().find(id)))
        except BadInput as error:
            broken[id] = str(error)
    if as_json:
        print_json({"games": games, "broken": broken})
    else:
        print_table(
            ["id", "name", "adapter", ">version", ">score", ">random", "from"],
            (
                [
                    *(game[key] for key in ("id", "name", "adapter")),
                    game["activeVersion"] or "-",
                    number(game["mean"]),
                    number(game["randomMean"]),
                    game["source"],
                ]
                for game in games
            ),
        )
    for problem in broken.values():
        remark("warning", problem)


@library.command()
def games() -> None:
    """The same as `list --json`."""
    list_games(as_json=True)


@library.command()
def show(game: shared.GameName, as_json: shared.AsJson = False) -> None:
    """Show a game, its versions and their scores."""
    found = Library().find(game)
    shown = details(found)
    if as_json:
        return print_json(shown)
    definition = found.definition
    say(f"{definition.name} ({definition.id})", "bold")
    obstacles = readiness(found, shown["activeVersion"])
    configs = [config for config in shown["configs"] if not obstacles[config["engine"]]]
    offered = (config["engine"] + (" live" if config.get("live") else "") for config in configs)
    facts = {
        "About": definition.description,
        "Page": definition.url,
        "Goal": definition.goal,
        "Score": f"{definition.score.label}, in {definition.budgets.game_seconds} s",
        "Read by": definition.perception.adapter,
        "Offered": ", ".join(offered),
        "Credits": definition.credits,
        "Files": ", ".join(shown["folders"]),
    }
    print_facts(facts)
    say("")
    if not shown["versions"]:
        return say("It has no profile yet.")
    return print_table(
        ["version", "origin", ">tick", ">score", ">test", ">lagged", "note"],
        (
            [
                f"v{item['version']}" + " (active)" * item["active"] + " (live only)" * item["liveOnly"],
                item["origin"],
                f"{item['tickMs']} ms",
                *(number(item[key]) for key in ("mean", "testMean", "realtimeMean")),
                item["note"] or "",
            ]
            for item in shown["versions"]
        ),
    )


@library.command()
def activate(
    game: shared.GameName,
    version: Annotated[str, typer.Argument(help="Its number, such as 3 or v3.")],
    as_json: shared.AsJson = False,
) -> None:
    """Make a version the one that plays."""
    found, digits = Library().find(game), version.lower().removeprefix("v")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 10):
        raise BadInput(f'"{version}" is not a version; give its number, such as 3.')
    found.activate(int(digits))
    warn_if_pinned(found, int(digits))
    if as_json:
        return print_json({"game": found.id, "activeVersion": int(digits)})
    return say(f"{found.id} now plays v{int(digits)}.")


@library.command()
def remove(
    game: Annotated[str, typer.Argument(help="A library id.")], as_json: shared.AsJson = False
) -> None:
    """Move your own files of a game to the trash folder. A built-in game goes back to how it came."""
    found = Library().find(game)
    place = Library().remove(found)
    built_in = Library().ships(found.id)
    if as_json:
        return print_json({"game": found.id, "movedTo": str(place), "builtIn": built_in})
    return say(f"Moved your files of {found.id} to {place}." + " The built-in game stays." * built_in)


for command in (sharing.export, sharing.import_, sharing.hf, sharing.pull, sharing.push):
    library.command(command.__name__.rstrip("_"))(command)
