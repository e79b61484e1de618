"""Making an edit in a scene's text, where the author may have spelt any name in their own way."""

from collections.abc import Callable, Container
from tomllib import TOMLDecodeError
from typing import Any

from greenroom.base.errors import GreenroomError, quote, unknown
from greenroom.base.schema import Place, fold
from greenroom.content.appearance.avatars import Adjustments
from greenroom.content.appearance.looks import Look
from greenroom.content.psychology.actions import ActionWeight, resolve_actions
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.camera_names import OF_SOMEONE
from greenroom.content.scenes.casting import character_path, role_path
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.web.studio.editing import edits, places
from greenroom.web.studio.editing.form_values import put
from greenroom.web.studio.editing.new_crowds import crowd_space
from greenroom.web.studio.editing.renaming import rename
from greenroom.web.studio.editing.toml_text import TomlText
from greenroom.web.studio.weight_sources import Cell, action_rules, cells

_MEMBER, _PAIR = 2, 3  # How many keys name a cast member's table, and a relationship's.


def edited(text: str, scene: Scene, edit: edits.Edit, offered: Container[tuple[str, str]]) -> str:
    """`scene` is what `text` means. The caller checks that the result is a scene too."""
    editor = _Editor(text, scene, offered)
    try:
        editor.apply(edit)
    except TOMLDecodeError:
        raise GreenroomError("the file would have one key twice; make this change in the file itself") from None
    return editor.toml.text


class _Editor:
    def __init__(self, text: str, scene: Scene, offered: Container[tuple[str, str]]) -> None:
        self.toml, self._scene, self._offered = TomlText(text), scene, offered
        self._roster = Roster(member.name for member in scene.cast)
        self._vocabulary = Vocabulary(scene.emotions)

    def apply(self, edit: edits.Edit) -> None:
        match edit:
            case edits.Setting():
                self._write((edit.key,), edit.value)
            case edits.Put():
                self._put(edit)
            case edits.Attach():
                self._attach(edit)
            case edits.Detach():
                self.toml.remove((edit.key,))
            case edits.Add():
                self._add(edit.character)
            case edits.Remove():
                self._remove(edit)
            case edits.Rename():
                self._rename(edit)
            case edits.Part():
                self._cast(edit)
            case edits.Unplace():
                for key in ("position", "facing"):
                    self._write((*self._member(edit.character), key), None, _MEMBER)
            case edits.Dress():
                if edit.key not in Look.model_fields:
                    raise unknown("part of a look", edit.key, Look.model_fields)
                self._write_in((*self._member(edit.character), "look"), edit.key, edit.value)
            case edits.ResetLook():
                self._write((*self._member(edit.character), "look"), None, _MEMBER)
            case edits.FitCrowd():
                self._fit_crowd()
            case edits.Base():
                base = (*self._member(edit.character), "base")
                label = self._vocabulary.stored_label(edit.emotion)
                self._write_in(base, self._spelt(base, label, self._vocabulary.label), edit.value)
            case edits.Kind():
                self._choose_kind(edit)
            case edits.Unrelate():
                self._unrelate(self._pair(edit.character, edit.to))
            case edits.ClearWeights():
                for key in ("responses", "actions"):
                    self._write((*self._pair(edit.character, edit.to), key), None, _PAIR)
            case edits.Weight():
                self._weigh(edit)
            case edits.ActionWeight():
                self._weigh_action(edit)

    def _write(self, place: Place, value: Any, owner: int = 0) -> None:
        if value is None:
            self.toml.remove(place, keep=owner)
        else:
            self.toml.put(place, value, section=owner)

    def _write_in(self, table: Place, key: str, value: Any) -> None:
        if value is None and list(self.toml.get(table, {})) == [key]:
            self.toml.remove(table, keep=_MEMBER)
        else:
            self._write((*table, key), value, _MEMBER)

    def _spelt(self, table: Place, name: str, meaning: Callable[[str], str] = fold) -> str:
        """The key of `table` that means `name`, or else `name`."""
        return places.same_name(name, self.toml.get(table, {}), meaning)

    def _member(self, name: str) -> Place:
        return ("cast", self._spelt(("cast",), self._roster.find(name)))

    def _pairs(self) -> list[Place]:
        written = self.toml.get(("relationships",), {})
        return [("relationships", name, other) for name, others in written.items() for other in others]

    def _pair(self, character: str, to: str) -> Place:
        names = self._roster.find(character), self._roster.find(to)
        if names[0] == names[1]:
            raise GreenroomError("a character cannot respond to itself; name another")
        for place in self._pairs():
            if tuple(self._roster.find(str(key)) for key in place[1:]) == names:
                return place
        return ("relationships", self._spelt(("relationships",), names[0]), names[1])

    def _list(self, pair: Place) -> None:
        """Listing a pair ends its use of the scene's defaults, so they are written out."""
        if self.toml.get(pair) is None:
            for key, value in self._scene.usual_relationship().model_dump(exclude_defaults=True).items():
                self.toml.put((*pair, key), value, section=_PAIR)

    def _put(self, edit: edits.Put) -> None:
        place = edit.place
        places.check_open(place, edit.value)
        if place[0] == "relationships":
            place = (*self._pair(str(place[1]), str(place[2])), *place[_PAIR:])
            self._list(place[:_PAIR])
        put(self.toml, self._scene, place, edit.value)

    def _fit_crowd(self) -> None:
        if self._scene.crowd is None:
            raise GreenroomError("this scene has no crowd")
        for key in ("area", "centre"):
            self.toml.put(("crowd", key), crowd_space(self._scene)["start"][key])
            for group in self.toml.get(("crowd", "groups"), {}):
                self.toml.remove(("crowd", "groups", group, key))

    def _attach(self, edit: edits.Attach) -> None:
        if edit.value is not None and (edit.key, edit.value) not in self._offered:
            raise GreenroomError(f"{quote(edit.value)} is a file path that this scene has not named; upload the file")
        owner = self._member(edit.character or "") if edit.key == "avatar" else ("scenario",)
        if edit.key == "avatar" and edit.value != self.toml.get((*owner, "avatar")):
            for key in Adjustments.model_fields:  # They corrected the last one.
                self._write((*owner, key), None, _MEMBER)
        put(self.toml, self._scene, (*owner, edit.key), edit.value)

    def _cast(self, edit: edits.Part) -> None:
        kind = {"character": "character", "actor": "role", "role": "role"}.get(edit.key)
        if kind and edit.value is not None and (kind, str(edit.value)) not in self._offered:
            # With no folder, these refuse all but a built-in name.
            (character_path if kind == "character" else role_path)(str(edit.value), None)
        if edit.key == "role":
            put(self.toml, self._scene, (*self._member(edit.character), "card", "role"), edit.value)
        else:
            self._write((*self._member(edit.character), edit.key), edit.value, _MEMBER)

    def _rename(self, edit: edits.Rename) -> None:
        old = self._roster.find(edit.character)
        if fold(edit.value) != fold(old):
            self._check_free(edit.value)
        rename(self.toml, self._scene, old, edit.value)
        if edit.detach_script:
            self.toml.remove(("script",))

    def _check_free(self, name: str) -> None:
        if name in self._roster:
            raise GreenroomError(f"{quote(self._roster.find(name))} is in the cast already; choose another name")

    def _add(self, name: str) -> None:
        self._check_free(name)
        self.toml.put(("cast", name), {}, section=_MEMBER)

    def _remove(self, edit: edits.Remove) -> None:
        name = self._roster.find(edit.character)
        for place in self._pairs():
            if fold(str(place[2])) == fold(name):
                self._unrelate(place)
        for key in list(self.toml.get(("relationships",), {})):
            if fold(key) == fold(name):
                self.toml.remove(("relationships", key))
        for other in self._roster:
            put(self.toml, self._scene, (*self._member(other), "attitudes", name), None)
        self.toml.remove(self._member(name))
        if self._scene.camera in [prefix + name for prefix in OF_SOMEONE]:
            self.toml.remove(("camera",))
        if edit.detach_script:
            self.toml.remove(("script",))

    def _unrelate(self, pair: Place) -> None:
        self.toml.remove(pair[:-1] if list(self.toml.get(pair[:-1], {})) == [pair[-1]] else pair)

    def _choose_kind(self, edit: edits.Kind) -> None:
        pair = self._pair(edit.character, edit.to)
        self._list(pair)
        if edit.value is None and self.toml.get(pair) is None:
            self.toml.put(pair, {}, section=_PAIR)
        self._write((*pair, "kind"), edit.value, _PAIR)

    def _weigh(self, edit: edits.Weight) -> None:
        pair, label = self._pair(edit.character, edit.to), self._vocabulary.stored_label
        sees, feels = label(edit.sees), label(edit.feels)
        responses = (*pair, "responses")
        written = [(label(each["sees"]), label(each["feels"])) for each in self.toml.get(responses, [])]
        if (sees, feels) in written:
            row = (*responses, written.index((sees, feels)))
            if edit.value is not None:
                self.toml.put((*row, "weight"), edit.value)
            else:
                self.toml.remove(row if len(written) > 1 else responses, keep=_PAIR)
            return
        relationship = self._scene.relationship(self._roster.find(edit.character), self._roster.find(edit.to))
        row_now = [cell for cell in cells(relationship, self._scene, self._vocabulary) if cell.sees == sees]
        if edit.value is None or Cell(sees, feels, edit.value, "kind", edit.value) in row_now:
            return
        if edit.value == 0 and all(cell.feels != feels for cell in row_now):
            return
        self._list(pair)
        # Listing a seen label ends its use of the family head's responses, so they are written out.
        added = {cell.feels: cell.weight for cell in row_now if cell.source == "head"} | {feels: edit.value}
        for number, (felt, weight) in enumerate(added.items(), len(written)):
            self.toml.put((*responses, number), {"sees": sees, "feels": felt, "weight": weight}, section=_PAIR)

    def _weigh_action(self, edit: edits.ActionWeight) -> None:
        pair, emotion = self._pair(edit.character, edit.to), self._vocabulary.stored_label(edit.emotion)
        actions = (*pair, "actions")
        rules = resolve_actions(map(ActionWeight.model_validate, self.toml.get(actions, [])), self._vocabulary)
        written, wanted = [(each.cause, each.does) for each in rules], ((edit.cause, emotion), edit.does)
        if wanted in written:
            row = (*actions, written.index(wanted))
            if edit.value is not None:
                self.toml.put((*row, "weight"), edit.value)
            else:
                self.toml.remove(row if len(written) > 1 else actions, keep=_PAIR)
        elif edit.value is not None:
            relationship = self._scene.relationship(self._roster.find(edit.character), self._roster.find(edit.to))
            now = [
                each for each in action_rules(relationship, self._scene, self._vocabulary) if each.cause == edit.cause
            ]
            # As with responses, listing a label ends its use of the family head's rules, so they are written out.
            head = None if any(each.emotion == emotion for each in now) else self._vocabulary.head(emotion)
            added = {each.does: each.weight for each in now if each.emotion == head} | {edit.does: edit.value}
            self._list(pair)
            for number, (does, weight) in enumerate(added.items(), len(written)):
                self.toml.put((*actions, number), {edit.cause: emotion, "does": does, "weight": weight}, section=_PAIR)
