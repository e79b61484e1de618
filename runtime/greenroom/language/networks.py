"""The two trained networks, which ship in this package. training/reader makes them."""

import atexit
import threading
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.language.heads import ROLES
from greenroom.language.words.lexicon import DATA

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import CompiledTokenizer

MODELS = DATA / "models"
MOST_TOKENS = 40  # This bounds the time that a line takes.
T = TypeVar("T")

# A background thread that is inside these libraries when Python exits aborts the process, so the exit waits for it.
_IN_USE = threading.RLock()
atexit.register(_IN_USE.acquire)


class Verdicts(NamedTuple):
    """What the context network gives: a chance for each answer. The first person is "nobody in the cast"."""

    feeling: Floats
    act: Floats
    purpose: Floats
    to: Floats
    about: Floats
    ascribed_to: Floats


def encode(words: Sequence[str], places: Sequence[int]) -> tuple[Floats, Floats]:
    """The scores of every head, and of each role for the words at `places`. Those left out of a long line get NaN."""
    with _IN_USE:
        tokens, first_token = shortened(words, _pieces)
        scores, of_tokens = session("encoder").run(None, {"tokens": np.array([tokens], np.int64)})
    roles = np.full((len(places), len(ROLES)), np.nan, np.float32)
    for row, place in enumerate(places):
        if place in first_token:
            roles[row] = of_tokens[first_token[place]]
    return scores, roles


def shortened(words: Sequence[str], pieces: Callable[[str], Sequence[int]]) -> tuple[list[int], dict[int, int]]:
    """The tokens, and where each word's begin. A long line keeps its start and its end."""
    owned = [(piece, at) for at, word in enumerate(words) for piece in pieces(word)]
    if len(owned) > MOST_TOKENS - 2:
        owned = owned[: MOST_TOKENS // 2 - 1] + owned[1 - MOST_TOKENS // 2 :]
    first_token = {word: at + 1 for at, (_, word) in reversed(list(enumerate(owned)))}
    return [*pieces("[CLS]"), *(piece for piece, _ in owned), *pieces("[SEP]")], first_token


def weigh(of_line: Floats, of_people: Floats) -> Verdicts:
    with _IN_USE:
        return Verdicts(*session("context").run(None, {"line": of_line, "people": of_people}))


def likeliest(answers: Sequence[T], chances: Floats) -> tuple[T, float]:
    best = int(chances.argmax())
    return answers[best], round(float(chances[best]), 2)


@cache
def session(name: str) -> "InferenceSession":
    import onnxruntime  # A scene whose lines all give their emotions never waits for it.

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The stage needs the other cores, and sums then come in one order.
    return onnxruntime.InferenceSession(MODELS / f"{name}.onnx", options, ["CPUExecutionProvider"])


@cache
def _tokenizer() -> "CompiledTokenizer":
    from tokenizers import Tokenizer

    return Tokenizer.from_file(MODELS / "tokenizer.json").compile()


@lru_cache(maxsize=8192)
def _pieces(word: str) -> tuple[int, ...]:
    return tuple(_tokenizer().encode(word).ids)
