"""Which trainer the whole app uses: saved in settings.json, overridden by the environment."""

from dataclasses import asdict, dataclass
from pathlib import Path

from ibgamer import settings
from ibgamer.errors import BadInput, did_you_mean
from ibgamer.files import write_json
from ibgamer.games.record import Document, Record

PROVIDERS = ("claude-code", "codex", "openai", "files")
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max", "ultra")
_DEFAULT_MODELS = {"claude-code": "opus"}


@dataclass(frozen=True)
class TrainerChoice:
    """Without a model or an effort, the provider picks its own."""

    provider: str
    model: str | None = None
    effort: str | None = None

    def __post_init__(self) -> None:
        _one_of(PROVIDERS, self.provider, "The trainer's provider")
        _one_of(EFFORTS, self.effort, "The trainer's effort")


class SavedChoice(Record):
    provider: str | None = None
    model: str | None = None
    effort: str | None = None


class Settings(Document):
    open_ended = True
    trainer: SavedChoice | None = None


def settings_file() -> Path:
    return settings.home() / "settings.json"


def current_choice() -> TrainerChoice:
    saved = _load().trainer or SavedChoice()
    saved_provider = saved.provider or PROVIDERS[0]
    provider = _pick(PROVIDERS, "provider", saved_provider) or saved_provider
    if provider != saved_provider:
        saved = SavedChoice()  # One provider's model means nothing to another.
    model = settings.text("IBGAMER_TRAINER_MODEL") or saved.model or _DEFAULT_MODELS.get(provider)
    return TrainerChoice(provider, model, _pick(EFFORTS, "effort", saved.effort or None))


def is_chosen() -> bool:
    """Whether the user has picked a provider, rather than been given the default."""
    saved = _load().trainer
    return bool(settings.text("IBGAMER_TRAINER_PROVIDER") or (saved and saved.provider))


def choose(wanted: TrainerChoice) -> str | None:
    """Saves it, and gives a warning if it will not be the one in use."""
    save_choice(wanted)
    if any(value and value != getattr(current_choice(), key) for key, value in asdict(wanted).items()):
        return "The choice is saved, but IBGAMER_TRAINER_ variables override it."
    return None


def save_choice(choice: TrainerChoice) -> None:
    document = _load()
    kept = (document.trainer or SavedChoice()).changed(
        provider=choice.provider, model=choice.model, effort=choice.effort
    )
    write_json(settings_file(), document.changed(trainer=kept).to_json())


def _load() -> Settings:
    return Settings.load(settings_file()) if settings_file().exists() else Settings()


def _pick(known: tuple[str, ...], key: str, saved: str | None) -> str | None:
    variable = f"IBGAMER_TRAINER_{key.upper()}"
    if given := settings.text(variable):
        return _one_of(known, given, variable)
    return _one_of(known, saved, f"{settings_file()}: trainer.{key}")


def _one_of(known: tuple[str, ...], value: str | None, source: str) -> str | None:
    if value is not None and value not in known:
        hint = did_you_mean(value, known)
        raise BadInput(f'{source} must be one of {", ".join(known)}, not "{value}".{hint}')
    return value
