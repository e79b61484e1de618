"""The tables that make a scene file a role-play scenario. docs/guides/scenarios.md has the format."""

from pathlib import Path

from greenroom.base.errors import GreenroomError, quote
from greenroom.base.schema import Flag, Name, Schema, Text, at_field
from greenroom.content.psychology.vocabulary import FAMILIES, Vocabulary, spelling
from greenroom.content.scenes.roles import Repertories, Role, load_role

# What browsers show without help. SVG is left out, because it can hold scripts.
MEDIA_TYPES = {
    ".mp4": "video/mp4",
    ".m4v": "video/mp4",
    ".webm": "video/webm",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}


class ScenarioTable(Schema):
    """The [scenario] table: the story, notes, questions and media that make a scene a classroom role-play."""

    summary: Text = ""
    audience: Text = ""
    story: Text = ""
    notes: Text = ""  # For the director alone.
    questions: tuple[Text, ...] = ()
    turns: tuple[Text, ...] = ()  # What happens next, in order, each time that the scene stalls.
    media: Text | None = None


class CardTable(Repertories):
    """A character's role card in a scenario: what its player is told, and what the AI actor says in the part."""

    description: Text = ""  # Anyone may read it.
    brief: Text = ""  # For whoever plays the part.
    called: tuple[Name, ...] = ()  # Besides their name, as "Dad" or "Miss".
    out_of_role: tuple[Name, ...] = ()
    bit_part: Flag = False
    role: Text = "friend"  # How the AI actor plays the part. The card's lines come before the role's.


def media_path(name: str, folder: Path) -> Path:
    path = folder / name.replace("\\", "/")
    if path.suffix.lower() not in MEDIA_TYPES:
        endings = ", ".join(MEDIA_TYPES)
        raise GreenroomError(f"{quote(name)} is not a video or picture that browsers show; give one of {endings}")
    try:
        path.open("rb").close()
    except (OSError, ValueError) as error:
        raise GreenroomError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from None
    return path


def check_card(card: CardTable, role_file: Path, vocabulary: Vocabulary) -> None:
    out_of_role(card, vocabulary)
    role_for(card, role_file, vocabulary)


def out_of_role(card: CardTable, vocabulary: Vocabulary) -> frozenset[str]:
    """As labels. A family's name stands for all of its labels."""
    labels: set[str] = set()
    for name in card.out_of_role:
        if spelling(name) in FAMILIES:
            labels |= {label for label in vocabulary.labels if vocabulary.family(label) == spelling(name)}
        else:
            labels.add(at_field(("out_of_role",), vocabulary.stored_label, name))
    return frozenset(labels)


def role_for(card: CardTable, role_file: Path, vocabulary: Vocabulary) -> Role:
    card.check_emotions(vocabulary)
    role = at_field(("role",), load_role, role_file, vocabulary)
    moves = dict(role.moves)
    for move, own in card.moves.items():
        general = moves.get(move, own.model_copy(update={"lines": ()}))
        changes = own.model_dump(exclude_unset=True) | {"lines": (*own.lines, *general.lines)}
        moves[move] = general.model_copy(update=changes)
    return role.model_copy(
        update={
            "description": " ".join(f"{card.description} {card.brief}".split())[:1000] or role.description,
            "called": (*card.called, *role.called),
            "moves": moves,
            "cues": card.cues | {words: line for words, line in role.cues.items() if words not in card.cues},
            "main_part": not card.bit_part,
        }
    )
