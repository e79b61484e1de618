"""The document as the page shows it."""

import math
from typing import Any

import numpy as np

from greenroom.base.schema import fold
from greenroom.content.psychology.relationships import Relationship, closeness
from greenroom.content.psychology.vocabulary import Vocabulary, spelling
from greenroom.content.scenes.scene import Member, Scene
from greenroom.mind.mimetic import mood, pad
from greenroom.simulation.contagion_model import extroversion
from greenroom.simulation.explaining import relationship_review
from greenroom.simulation.model import Model
from greenroom.web.studio import messages
from greenroom.web.studio.document import Document
from greenroom.web.studio.drafts import text_of
from greenroom.web.studio.editing.new_crowds import crowd_space
from greenroom.web.studio.editing.toml_text import TomlText
from greenroom.web.studio.recovery import RecoveryFile
from greenroom.web.studio.values import values
from greenroom.web.studio.weight_sources import action_rules, cells


def overview(document: Document, model: Model, recovery: RecoveryFile | None, rehearsing: bool) -> messages.Overview:
    """`model` is the compiled draft."""
    draft, scene, vocabulary = document.draft, model.scene, model.vocabulary
    written = TomlText(text_of(draft.data))
    tables = {fold(name): table for name, table in written.get(("cast",), {}).items()}
    pairs = [(name, to, each) for name, others in scene.relationships.items() for to, each in others.items()]
    # Pairs share a description, so that a large cast with few kinds stays small. The first is the default.
    distinct = dict.fromkeys([scene.usual_relationship(), *(each for _, _, each in pairs)])
    numbers = {each: number for number, each in enumerate(distinct)}
    faults = [relationship_review.Concern(fault) for fault in (document.fault, draft.script_fault) if fault]
    faults += [relationship_review.Concern(f"left out of the preview: {each.fault}") for each in draft.omitted]
    return {
        "rehearsing": rehearsing,
        "file": {
            "name": document.path.name,
            "path": str(document.path),
            "builtIn": document.is_built_in,
            "dirty": document.is_dirty,
            "conflict": document.conflict,
            "gone": document.is_gone,
            "copyNote": document.copy_note,
            "restored": bool(recovery and recovery.has_restored),
            "recoveryFault": recovery.fault if recovery else None,
            "canUndo": document.can_undo,
            "canRedo": document.can_redo,
        },
        "settings": {
            "title": scene.title,
            "set": scene.set,
            "camera": scene.camera,
            "staging": scene.staging,
            "seed": str(scene.seed),
            "default_relationship": scene.default_relationship,
            "glances": scene.glances,
            "table": scene.table,
            "take_turns": scene.take_turns,
            "detection": scene.detection,
            "topic": scene.topic,
            "topic_words": scene.topic_words,
        },
        "acts": scene.uses("actions"),
        "values": values(scene, written.data),
        "files": sorted(document.offered),
        "script": written.get(("script",)),
        "backdrop": written.get(("backdrop",)),
        "crowdSpace": crowd_space(scene),
        "emotions": [
            {"label": label, "family": vocabulary.family(label), "head": vocabulary.head(label)}
            for label in vocabulary.labels
        ],
        "kinds": [{"name": name, "description": kind.description} for name, kind in scene.kinds.items()],
        "cast": [_member(member, tables[fold(member.name)], model) for member in scene.cast],
        "relationships": [_relationship(each, scene, vocabulary) for each in distinct],
        "pairs": [{"character": name, "to": to, "relationship": numbers[each]} for name, to, each in pairs],
        "concerns": [*faults, *(relationship_review.concerns(model) if scene.cast else ())],
    }


def _relationship(relationship: Relationship, scene: Scene, vocabulary: Vocabulary) -> messages.Relationship:
    return {
        "kind": relationship.kind,
        "model": relationship.model,
        "intimacy": relationship.intimacy,
        "power": relationship.power,
        "cells": cells(relationship, scene, vocabulary),
        "actions": action_rules(relationship, scene, vocabulary),
        "closeness": closeness(Relationship(kind=relationship.kind), scene.kinds),
    }


def _resting_mood(member: Member) -> str | None:
    if member.personality is None:
        return None
    pleasure, arousal, dominance = mood.resting(np.array(member.personality.scores())).tolist()
    return pad.octant((pleasure, arousal, dominance))


def _member(member: Member, table: dict[str, Any], model: Model) -> messages.Member:
    x, z, facing = model.motion.marks[model.index[member.name]].tolist()
    own_base = {model.vocabulary.label(name) for name in table.get("base", {})}
    return {
        "name": member.name,
        "character": table.get("character"),
        "actor": table.get("actor"),
        "look": member.look.model_dump(exclude={"avatar"}),
        "restyled": list(table.get("look", {})),
        "base": [
            {"emotion": label, "strength": member.base[label], "own": label in own_base}
            for label in model.vocabulary.labels
            if label in member.base
        ],
        "position": member.position or (round(x, 2), round(z, 2)),
        "facing": round(math.degrees(facing)) if member.facing is None else member.facing,
        "placed": member.position is not None or member.facing is not None,
        "seated": model.scene.sits(member),
        "unseen": member.unseen,
        "mood": _resting_mood(member),
        "extroversion": extroversion(member.model_copy(update={"extroversion": None})),
        "inborn": {
            "personality": not any(key in table for key in ("personality", "goals", "attitudes")),
            "goals": [name for name in member.goals if name not in map(spelling, table.get("goals", {}))],
            "attitudes": [name for name in member.attitudes if fold(name) not in map(fold, table.get("attitudes", {}))],
        },
    }
