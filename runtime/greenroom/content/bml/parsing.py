"""From a `<bml>` element to a `Block`. What cannot be read gets a warning, and the rest is kept."""

from collections.abc import Iterable
from typing import get_args
from xml.etree.ElementTree import Element

from greenroom.base import limits
from greenroom.base.errors import quote, unknown
from greenroom.base.xml_documents import split_name
from greenroom.content.bml.blocks import (
    STROKED,
    SYNC_POINTS,
    Behaviour,
    Block,
    BmlError,
    Composition,
    Constraint,
    ConstraintKind,
)
from greenroom.content.bml.speech_text import read_speech
from greenroom.content.bml.values import needed, reference

_LONGEST_ID = 200
_CORE_HOSTS = ("bml-initiative.org", "mindmakers.org")  # of the standard, its extensions and its drafts
_GAZE = ("target", "influence", "offsetAngle", "offsetDirection")
_ATTRIBUTES = {
    "speech": ("text",),
    "gesture": ("lexeme", "mode", "amount", "repetition", "target"),
    "pointing": ("target", "mode", "amount"),
    "head": ("lexeme", "repetition", "amount"),
    "headDirectionShift": ("target",),
    "gaze": _GAZE,
    "gazeShift": _GAZE,
    "faceLexeme": ("lexeme", "amount"),
    "faceFacs": ("au", "side", "amount"),
    "face": ("lexeme", "au", "side", "amount"),
    "faceShift": ("amount",),
    "locomotion": ("target", "manner"),
    "wait": ("duration",),
}
_FACE_PARTS = {"lexeme": ("lexeme", "amount"), "facs": ("au", "side", "amount")}
_BODY_PARTS = {"stance": ("type",), "pose": ("part", "lexeme")}
_CHILDREN = {"face": _FACE_PARTS, "faceShift": _FACE_PARTS, "posture": _BODY_PARTS, "postureShift": _BODY_PARTS}
# What the drafts before 1.0, and the realisers that follow them, call the same things.
_OLDER_ATTRIBUTES = {
    "head": {"type": "lexeme", "repeats": "repetition"},
    "gesture": {"name": "lexeme", "type": "lexeme", "hand": "mode"},
    "gaze": {"angle": "offsetAngle", "direction": "offsetDirection"},
    "wait": {"max-wait": "duration", "maxWait": "duration"},
}
_KINDS = {kind.lower(): kind for kind in SYNC_POINTS} | {"animation": "gesture"}
_OLDER_SYNC_POINTS = {"stroke_start": "strokeStart", "stroke_end": "strokeEnd", "attack_peak": "attackPeak"}
_ANY_SYNC_POINT = {*STROKED, "attackPeak"}
_UNREAD = ("{undeclared:xml}", "{http://www.w3.org/XML/1998/", "{http://www.w3.org/2001/XMLSchema-instance}")


def parse_block(element: Element) -> Block:
    """It raises only for a block that has no id, or is too large."""
    name = element.get("id", "").strip()
    if not name or len(name) > _LONGEST_ID or not name.isprintable():
        raise BmlError("PARSING_FAILURE", f'the block needs an id, of up to {_LONGEST_ID} characters: <bml id="bml1">')
    character = element.get("characterId") or element.get("character") or element.get("characterID")
    reader = _Reader(Block(name, character), split_name(element.tag)[0])
    reader.read(element)
    return reader.block


def sync_point(name: str) -> str:
    return _OLDER_SYNC_POINTS.get(name, name)


class _Reader:
    def __init__(self, block: Block, namespace: str) -> None:
        self.block, self._namespace, self._parts = block, namespace, 0

    def read(self, element: Element) -> None:
        self._warn_of(None, element.attrib.keys() - {"id", "characterId", "characterID", "character", "composition"})
        asked = element.get("composition", "").strip().upper() or "MERGE"
        known: tuple[Composition, ...] = get_args(Composition)
        self.block.composition = next((each for each in known if asked.startswith(each)), "MERGE")
        if asked != self.block.composition:
            reason = f"the composition {quote(asked)} is not supported, and is taken for {self.block.composition}"
            self.block.warn(None, "CUSTOM_ATTRIBUTE_NOT_SUPPORTED", reason)
        self._read_parts(element, is_required=False)

    def _read_parts(self, parent: Element, is_required: bool, constraint: str | None = None) -> None:
        for element in parent:
            kind = split_name(element.tag)[1]
            self._parts += 1
            if self._parts > limits.BML_PARTS:
                many = f"more than the limit of {limits.BML_PARTS} behaviours and constraints"
                raise BmlError("PARSING_FAILURE", f"the block has {many}; split it")
            if kind == "required" and self._is_core(element):
                self._read_parts(element, True, constraint)
            elif kind == "constraint" and self._is_core(element):
                self._read_parts(element, is_required, self._id_of(element, kind))
            elif constraint:
                try:
                    self.block.constraints.append(_constraint(element, constraint, is_required))
                except BmlError as error:
                    self.block.drop(constraint, is_required, error)
            else:
                self._read_behaviour(element, _KINDS.get(kind.lower(), kind), is_required)

    def _read_behaviour(self, element: Element, kind: str, is_required: bool) -> None:
        block, behaviour = self.block, Behaviour(self._id_of(element, kind), kind, is_required)
        if block.behaviours.setdefault(behaviour.id, behaviour) is not behaviour:
            block.drop_behaviour(behaviour, BmlError("PARSING_FAILURE", "an earlier behaviour has the same id"))
            return
        is_core = self._is_core(element) or kind == "faceFacs"
        if not is_core or kind not in SYNC_POINTS:
            behaviour.kind, reason = "unsupported", f"{quote(kind)} is not a behaviour of BML 1.0 core"
            error = BmlError("BEHAVIOR_TYPE_NOT_SUPPORTED" if is_core else "CUSTOM_BEHAVIOUR_NOT_SUPPORTED", reason)
            block.drop_behaviour(behaviour, error)
        elif not element.get("id", "").strip():
            block.warn(behaviour.id, "PARSING_FAILURE", "it has no id, and plays under this one")
        try:
            ignored = read_speech(element, behaviour) if behaviour.kind == "speech" else set()
            self._read_attributes(element, behaviour)
            if behaviour.kind != "speech":
                ignored = self._read_children(element, behaviour)
        except BmlError as error:
            block.drop_behaviour(behaviour, error)
            return
        if ignored and not behaviour.has_failed:
            reason = f"the markup {_listed(ignored)} inside it is not supported, and it plays without"
            block.warn(behaviour.id, "CUSTOM_ATTRIBUTE_NOT_SUPPORTED", reason)

    def _read_attributes(self, element: Element, behaviour: Behaviour) -> None:
        older, ignored = _OLDER_ATTRIBUTES.get(behaviour.kind, {}), []
        for name, value in element.attrib.items():
            if sync_point(name) in _ANY_SYNC_POINT or name in behaviour.marks:
                behaviour.times[name if name in behaviour.marks else sync_point(name)] = reference(value)
            elif name in _ATTRIBUTES.get(behaviour.kind, ()):
                behaviour.attributes[name] = value
            elif name in older and older[name] not in element.attrib and older[name] not in behaviour.attributes:
                behaviour.attributes[older[name]] = value
            elif name != "id" and not (name == "type" and _is_implied(behaviour.kind, value)):
                ignored.append(name)
        if not behaviour.has_failed:
            self._warn_of(behaviour.id, ignored)

    def _read_children(self, element: Element, behaviour: Behaviour) -> set[str]:
        """It gives the names of those that it leaves out. The standard lets any description be left out."""
        known, ignored = _CHILDREN.get(behaviour.kind, {}), set()
        for child in element:
            if (kind := split_name(child.tag)[1]) in known:
                behaviour.children.append((kind, dict(child.attrib)))
                self._warn_of(behaviour.id, child.attrib.keys() - {"id", *known[kind]})
            elif kind != "description":
                ignored.add(kind)
        return ignored

    def _warn_of(self, part: str | None, attributes: Iterable[str]) -> None:
        if names := [split_name(each)[1] for each in attributes if not each.startswith(_UNREAD)]:
            reason = f"it plays without {_listed(names)}, which {'is' if len(names) == 1 else 'are'} not supported"
            self.block.warn(part, "CUSTOM_ATTRIBUTE_NOT_SUPPORTED", reason)

    def _is_core(self, element: Element) -> bool:
        namespace = split_name(element.tag)[0]
        return namespace in ("", self._namespace) or any(host in namespace for host in _CORE_HOSTS)

    def _id_of(self, element: Element, kind: str) -> str:
        return " ".join(element.get("id", "").split())[:_LONGEST_ID] or f"{kind[:_LONGEST_ID]}#{self._parts}"


def _constraint(element: Element, name: str, is_required: bool) -> Constraint:
    tag, kinds = split_name(element.tag)[1], get_args(ConstraintKind)
    if (kind := next((each for each in kinds if each == tag), None)) is None:
        raise BmlError("PARSING_FAILURE", str(unknown("constraint", tag, kinds)))
    has_anchor = kind != "synchronize" or "ref" in element.attrib
    references = [reference(needed(each.attrib, "ref")) for each in ([element] * has_anchor) + list(element)]
    if len(references) < 2:
        raise BmlError("PARSING_FAILURE", f'<{kind}> needs two times or more; add a <sync ref="..."/>')
    return Constraint(name, kind, references[0], tuple(references[1:]), is_required)


def _is_implied(kind: str, type_name: str) -> bool:
    """Whether a draft's `type` says only what the rest of the element does."""
    implied = {"speech": ("text/plain", "application/ssml+xml"), "face": ("facs", "lexeme", "lexicalized")}
    return type_name.lower() in implied.get(kind, ())


def _listed(names: Iterable[str]) -> str:
    return ", ".join(quote(name) for name in sorted(names)[: limits.DOUBTED_NAMES])
