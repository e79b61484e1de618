"""The one exception that users see, and the wording that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_QUOTE = 60
_LONGEST_LIST = 16


class GreenroomError(ValueError):
    """The exception for bad input, such as a faulty scene file or an event that names an unknown character.

    Its message names the file, line or field at fault, and says how to fix it.
    """


def quote(value: object) -> str:
    """Show a user's value in a message: short, and with control characters escaped."""
    try:
        text = repr(value)
    except ValueError:  # Python writes out no integer of thousands of digits.
        return "so large a number"
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def unknown(kind: str, name: str, known: Iterable[str], also: Iterable[str] = ()) -> GreenroomError:
    """The error for a name that is not in `known`. Names in `also` may be suggested but are not listed."""
    listed = list(dict.fromkeys(known))
    by_fold = {each.casefold(): each for each in [*also, *listed]}
    nearest = get_close_matches(name[:_LONGEST_QUOTE].casefold(), by_fold, n=1)
    if nearest:
        fix = f"did you mean {by_fold[nearest[0]]!r}?"
    elif listed:
        fix = "choose from " + ", ".join(listed[:_LONGEST_LIST]) + (", ..." if len(listed) > _LONGEST_LIST else "")
    else:
        fix = "there is none to choose from"
    return GreenroomError(f"unknown {kind} {quote(name)}; {fix}")
