import webbrowser
from typing import Annotated

import typer

from ibgamer import settings
from ibgamer.browser.find import wants_window
from ibgamer.cli.output import say
from ibgamer.errors import BadInput
from ibgamer.server.address import DEFAULT_HOST, DEFAULT_PORT, Address

_MAX_PORT = 65535


def ui(
    port: Annotated[
        int | None, typer.Option(min=0, max=_MAX_PORT, help=f"By default, {DEFAULT_PORT}. 0 is any free one.")
    ] = None,
    host: Annotated[
        str | None, typer.Option(help=f"By default, {DEFAULT_HOST}. Any beyond this machine needs a token.")
    ] = None,
    token: Annotated[
        str | None, typer.Option(help="A secret of 16 characters or more that every visitor must have.")
    ] = None,
    show: Annotated[
        bool, typer.Option("--open", help="Open the page in your browser, if there is a screen.")
    ] = False,
) -> None:
    """Serve the web UI: watch a game being played, add one, and train it."""
    address = Address(
        (host or settings.text("IBGAMER_UI_HOST") or DEFAULT_HOST).strip("[] "),
        _port_setting() if port is None else port,
        settings.text("IBGAMER_UI_TOKEN") if token is None else token,
    )
    from ibgamer.server.serving import serve  # Only here: `ibgamer --help` need not wait for it.

    def announce(url: str) -> None:
        say(f"ibgamer is at {url}", "bold")
        say("Ctrl-C stops it, and every job that it runs.")
        if show and wants_window():
            webbrowser.open(url)

    serve(address, announce)


def _port_setting() -> int:
    text = settings.text("IBGAMER_UI_PORT") or str(DEFAULT_PORT)
    if not (text.isascii() and text.isdigit() and len(text) < 6 and int(text) <= _MAX_PORT):
        raise BadInput(f'IBGAMER_UI_PORT must be a number from 0 to {_MAX_PORT}, not "{text[:40]}".')
    return int(text)
