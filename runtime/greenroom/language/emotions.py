"""How the vocabulary's labels relate to the model's classes."""

from greenroom.language.words.lexicon import read_data

NEUTRAL = "neutral"

_TABLES = read_data("emotions.toml")
KIND_OF: dict[str, str] = {label: kind for kind, labels in _TABLES["classes"].items() for label in labels}
KINDS: tuple[str, ...] = tuple(_TABLES["classes"])
VALENCE: dict[str, float] = {label: each for labels in _TABLES["classes"].values() for label, each in labels.items()}
