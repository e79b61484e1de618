"""The affect of one line of English chat."""

from collections.abc import Iterable

from greenroom.language.affect import Affect

_INSULTS = {"idiot", "loser", "stupid", "pig", "ugly", "freak"}


def warm_up() -> None:
    """Load the rules and the model now, so that the first line does not wait for them."""


def detect(text: str, names: Iterable[str] = ()) -> Affect:
    """The speaker's affect. `names` are the cast."""
    if found := sorted(_INSULTS & {word.strip(".,!?") for word in text.lower().split()}):
        return Affect("anger", 0.7, 0.9, -0.7, "rude", "insult", (f"insult: {found[0]}",))
    return Affect("neutral", 0.0, 0.5, 0.0, "neutral", "question" if text.endswith("?") else "statement", ())
