"""The keys of a US keyboard, under Playwright's names, with the fields that their events have."""

import re
import string
from dataclasses import dataclass, replace

from ibgamer.errors import did_you_mean

_LEFT, _RIGHT, _NUMPAD = 1, 2, 3

_CONTROLS = {
    "Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34,
    "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
    "PrintScreen": 44, "Insert": 45, "Delete": 46, "ContextMenu": 93, "NumLock": 144, "ScrollLock": 145,
    "AudioVolumeMute": 173, "AudioVolumeDown": 174, "AudioVolumeUp": 175, "MediaTrackNext": 176,
    "MediaTrackPrevious": 177, "MediaPlayPause": 179,
    **{f"F{number}": 111 + number for number in range(1, 13)},
}  # fmt: skip
_PUNCTUATION = {
    "Semicolon": (186, ";:"), "Equal": (187, "=+"), "Comma": (188, ",<"), "Minus": (189, "-_"),
    "Period": (190, ".>"), "Slash": (191, "/?"), "Backquote": (192, "`~"), "BracketLeft": (219, "[{"),
    "Backslash": (220, "\\|"), "BracketRight": (221, "]}"), "Quote": (222, "'\""),
}  # fmt: skip
# Playwright presses the number pad with NumLock off.
_PAD_DIGITS = [
    "Insert", "End", "ArrowDown", "PageDown", "ArrowLeft", "Clear", "ArrowRight", "Home", "ArrowUp", "PageUp",
]  # fmt: skip
_PAD_SIGNS = {"Multiply": (106, "*"), "Add": (107, "+"), "Subtract": (109, "-"), "Divide": (111, "/")}
_COMMON_SLIPS = {
    "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight", "return": "Enter",
    "ctrl": "Control", "cmd": "Meta", "spacebar": "Space", "esc": "Escape",
}  # fmt: skip


@dataclass(frozen=True)
class Key:
    key: str
    code: str
    key_code: int
    text: str = ""
    shifted: str = ""
    location: int = 0


def _layout() -> dict[str, Key]:
    typing = {
        **{f"Key{letter}": (ord(letter), letter.lower() + letter) for letter in string.ascii_uppercase},
        **{f"Digit{digit}": (48 + digit, f"{digit}{sign}") for digit, sign in enumerate(")!@#$%^&*(")},
        **_PUNCTUATION,
    }
    keys = {name: Key(name, name, code) for name, code in _CONTROLS.items()}
    for name, (code, characters) in typing.items():
        plain, shifted = characters[0], characters[1]
        keys[name] = keys[plain] = Key(plain, name, code, plain, shifted)
        keys[shifted] = replace(keys[name], key=shifted, text=shifted)
    keys["AltGraph"] = Key("AltGraph", "", 225)
    keys["Space"] = keys[" "] = Key(" ", "Space", 32, " ")
    keys["Enter"] = keys["\n"] = keys["\r"] = Key("Enter", "Enter", 13, "\r")
    for name, code in {"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91}.items():
        keys[name] = keys[f"{name}Left"] = Key(name, f"{name}Left", code, location=_LEFT)
        keys[f"{name}Right"] = Key(name, f"{name}Right", code + (name == "Meta"), location=_RIGHT)
    # Playwright's differs by system; a game must be the same on all of them.
    keys["ControlOrMeta"] = keys["Control"]
    pad = {
        **{str(digit): (name, _CONTROLS.get(name, 12), "") for digit, name in enumerate(_PAD_DIGITS)},
        **{name: (sign, code, sign) for name, (code, sign) in _PAD_SIGNS.items()},
        "Decimal": ("Delete", 46, ""),
        "Enter": ("Enter", 13, "\r"),
    }
    for name, (key, code, text) in pad.items():
        keys[f"Numpad{name}"] = Key(key, f"Numpad{name}", code, text, location=_NUMPAD)
    return keys


KEYS = _layout()


def check_key(name: str) -> str:
    """Raises `ValueError`, with the nearest name, unless `name` is a key."""
    if name in KEYS:
        return name
    hint = did_you_mean(_COMMON_SLIPS.get(name.lower(), name), KEYS)
    raise ValueError(f'there is no key named "{name[:40]}".{hint or " Names are like ArrowUp, Space and x."}')


def check_chord(chord: str) -> str:
    """As `check_key`, for keys that are pressed together, such as `Shift+A`."""
    for name in re.split(r"\+(?=.)", chord):
        check_key(name)
    return chord
