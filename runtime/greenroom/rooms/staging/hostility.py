"""A scene with the director's Hostile responses turned off. What a pupil types is still acted."""

from greenroom.content.psychology.relationships import Relationship, Response
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.roles import Repertory, Role, split_emotion_prefix
from greenroom.content.scenes.scene import Scene

_FAIR = "anger", "reproach"  # Without these, nobody could object to cruelty.
_KINDLY = "hope", "relief"


def without_hostility(scene: Scene) -> Scene:
    """Contagion and appraisal can give any emotion, so they stop, and every pair responds by its weights."""
    vocabulary = Vocabulary(scene.emotions)

    def gentle(responses: tuple[Response, ...]) -> dict[str, object]:
        # Zero and not absent, or the entry for the family's head would apply in its place.
        muted = (r.model_copy(update={"weight": 0.0}) if _is_spiteful(r, vocabulary) else r for r in responses)
        return {"responses": tuple(muted)}

    def responding(pair: Relationship) -> Relationship:
        return pair.model_copy(update={"model": "respond", **gentle(pair.responses)})

    changes = {
        "kinds": {name: kind.model_copy(update=gentle(kind.responses)) for name, kind in scene.kinds.items()},
        "relationships": {
            name: {other: responding(pair) for other, pair in row.items()} for name, row in scene.relationships.items()
        },
        "peaceful": True,
        "default_model": "respond",
        "models": scene.models.model_copy(update={"contagion": False, "personality": False}),
        "cast": tuple(
            member.model_copy(update={"actor": member.actor and _gentle_role(member.actor, vocabulary)})
            for member in scene.cast
        ),
    }
    return scene.model_copy(update=changes)


def _is_hostile(label: str, vocabulary: Vocabulary) -> bool:
    """By family, so that it covers a scenario's own emotions."""
    return label == "gloating" or (vocabulary.family(label) == "anger" and label not in _FAIR)


def _is_spiteful(response: Response, vocabulary: Vocabulary) -> bool:
    at_harm = vocabulary.family(response.sees) in ("sadness", "fear") or _is_hostile(response.sees, vocabulary)
    enjoys = at_harm and vocabulary.family(response.feels) == "happiness" and response.feels not in _KINDLY
    return response.weight > 0 and (enjoys or _is_hostile(response.feels, vocabulary))


def _gentle_role(role: Role, vocabulary: Vocabulary) -> Role:
    """It keeps to its story, but does not taunt, gloat or threaten."""

    def manner(emotion: str) -> str:
        return "reproach" if _is_hostile(vocabulary.label(emotion), vocabulary) else emotion

    def said(line: str) -> str:
        emotion, words = split_emotion_prefix(line, vocabulary)
        return f"({manner(emotion)}) {words}" if emotion else line

    def played(move: Repertory) -> Repertory:
        return move.model_copy(update={"emotion": manner(move.emotion), "lines": tuple(map(said, move.lines))})

    moves = {name: played(move) for name, move in role.moves.items() if name != "taunt"}
    return role.model_copy(update={"moves": moves, "cues": {words: said(line) for words, line in role.cues.items()}})
