"""Jev, the hosted text engine, or any server of its protocol, as the settings name it."""

import contextlib
import re
from collections.abc import Callable
from urllib.parse import urlsplit

from ibgamer import settings
from ibgamer.errors import BadInput, CannotRun
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.play.engines import Engine
from ibgamer.play.systemone import Server
from ibgamer.play.text_engine import TextEngine

_JEV_HOST = "api.typesafe.ai"
_ROUTE = "/v1/systemone"
_JEV_SECONDS = 25
_LAYA_SECONDS = 10


def jev_engine(log: bool = True) -> Engine:
    """With `log`, its decisions are added to the version's rows."""
    return _served("jev", _jev_server, log)


def laya_server_engine() -> Engine | None:
    """Laya on a server of the user's, when LAYA_MODEL names a model there."""
    model = settings.text("LAYA_MODEL")
    return _served("laya", lambda: _laya_server(model), log=False) if model else None


def require_jev_settings() -> None:
    _jev_server()


def _served(name: str, find_server: Callable[[], Server], log: bool) -> Engine:
    def load(game: Game, profile: Profile) -> Engine:
        return TextEngine(name, find_server(), game, profile, log).engine()

    return Engine(name, load=load)


def _jev_server() -> Server:
    url_setting = _first_set("TYPESAFE_URL", "TYPESAFE_BASE_URL")
    key_setting = _first_set("TYPESAFE_API_KEY", "JEV_API_KEY")
    model_setting = _first_set("JEV_MODEL", "TYPESAFE_DEFAULT_MODEL")
    url = _endpoint(url_setting, f"https://{_JEV_HOST}", whole=url_setting == "TYPESAFE_URL")
    key, model = _key(key_setting), settings.text(model_setting) or "jev-latest"
    if not key and urlsplit(url).hostname == _JEV_HOST:
        raise CannotRun(
            "Jev needs a key. Set TYPESAFE_API_KEY, in the environment or in a .env file, "
            "or name a server of your own in TYPESAFE_URL."
        )
    return Server("Jev", url, model, key, _JEV_SECONDS, url_setting, key_setting, model_setting)


def _laya_server(model: str) -> Server:
    url, key = _endpoint("LAYA_URL", "http://127.0.0.1:8000", whole=False), _key("LAYA_API_KEY")
    return Server("Laya", url, model, key, _LAYA_SECONDS, "LAYA_URL", "LAYA_API_KEY", "LAYA_MODEL")


def _first_set(*names: str) -> str:
    return next(filter(settings.text, names), names[0])


def _endpoint(setting: str, default: str, whole: bool) -> str:
    """`whole` says that a path, if there is one, is the endpoint's own and not a base."""
    with contextlib.suppress(ValueError):
        address = urlsplit(settings.text(setting) or default)
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            path = address.path.rstrip("/")
            if whole and path not in ("", "/v1"):
                return address.geturl()
            return address._replace(path=path.removesuffix(_ROUTE).removesuffix("/v1") + _ROUTE).geturl()
    raise BadInput(f"{setting} is not an http or https address, such as http://127.0.0.1:8000.")


def _key(setting: str) -> str | None:
    key = settings.text(setting)
    if key and not re.fullmatch(r"[!-~]+", key):
        raise BadInput(f"{setting} holds a character that no key has. Copy it again.")
    return key


JEV = jev_engine()
