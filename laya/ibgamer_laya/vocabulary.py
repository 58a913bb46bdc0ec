"""Cuts a tokenizer down to the words of one game."""

import json
import re
from collections.abc import Collection
from typing import Any

from tokenizers import Tokenizer

from ibgamer.errors import BadInput

# Enough to spell any word that was not seen: ASCII and Latin-1 letters, the bytes of a byte-level
# alphabet, and the tokens of a byte fallback.
_ALPHABET = re.compile("(##|\u2581)?[\\x00-\u0143]|\u2581|<0x[0-9A-F]{2}>")


def prune(full: Tokenizer, texts: Collection[str]) -> tuple[Tokenizer, list[int]]:
    """A tokenizer that splits `texts` as the full one does, and the former id of each of its tokens."""
    spec = json.loads(full.to_str())
    # With no special tokens, a state's text can only ever be text.
    spec.update(added_tokens=[], post_processor=None, padding=None, truncation=None)
    plain = Tokenizer.from_str(json.dumps(spec))
    model, ordered = spec["model"], sorted(texts)
    split = _split(plain, ordered)
    used = {token for tokens in split for token in tokens}
    if model["type"] == "BPE":
        used |= {part for token in used for part in _parts(token, model)}
    vocabulary = plain.get_vocab()
    unknown = model.get("unk_token") or str(plain.id_to_token(model.get("unk_id") or 0))
    kept = sorted(
        (token for token in vocabulary if token in used or token == unknown or _ALPHABET.fullmatch(token)),
        key=vocabulary.__getitem__,
    )
    _keep(model, {token: id for id, token in enumerate(kept)}, unknown)
    pruned = Tokenizer.from_str(json.dumps(spec))
    if _split(pruned, ordered) != split:
        raise BadInput("This base's tokenizer cannot be cut down to a game's words. Choose another --base.")
    return pruned, [vocabulary[token] for token in kept]


def _split(tokenizer: Tokenizer, texts: list[str]) -> list[list[str | None]]:
    encodings = (tokenizer.encode(text, add_special_tokens=False) for text in texts)
    return [[tokenizer.id_to_token(id) for id in encoding.ids] for encoding in encodings]


def _parts(token: str | None, model: dict[str, Any]) -> set[str]:
    """BPE reaches a token only by merging its parts."""
    text, prefix = token or "", model.get("continuing_subword_prefix") or ""
    parts = {text[start:end] for end in range(len(text) + 1) for start in range(end)}
    return parts | {prefix + part for part in parts}


def _keep(model: dict[str, Any], ids: dict[str, int], unknown: str) -> None:
    if model["type"] == "Unigram":
        model["vocab"] = [entry for entry in model["vocab"] if entry[0] in ids]
        model["unk_id"] = ids[unknown]
        return
    model["vocab"] = ids
    if model["type"] == "BPE":
        prefix = model.get("continuing_subword_prefix") or ""
        model["merges"] = [
            [left, right]
            for left, right in model["merges"]
            if left in ids and right in ids and left + right[len(prefix) :] in ids
        ]
