"""JSON Schemas of events and scene files, generated from the models that check them."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from greenroom.content.appearance.looks import Look
from greenroom.content.protocol.events import SentEvent
from greenroom.content.scenes.scene_files import SceneFile
from greenroom.net.session import AskState, Hello, Subscribe

_MODELS: dict[str, tuple[str, Any]] = {
    "events": ("A Greenroom event, or a request to its socket", SentEvent | Hello | AskState | Subscribe),
    "scene": ("A Greenroom scene file", SceneFile),
}
KINDS = tuple(_MODELS)
_SHORTHANDS = (0.5, "word", [0.25, 0.75])
_AUDIO_FILE = {"type": "string", "description": "Only in a script: a WAV file's path, from the script's folder."}
_NUMBERED_SHAPE = {
    "type": "array",
    "prefixItems": [{"type": "number", "minimum": 0}, {"type": "integer", "minimum": 0}],
    "minItems": 2,
    "maxItems": 2,
}
_FOREIGN_VISEMES = (
    {"type": "array", "items": _NUMBERED_SHAPE},
    {"type": "array", "items": {"type": "object"}},
    {"type": "object", "required": ["mouthCues"]},
)


def json_schema(kind: str) -> str:
    title, model = _MODELS[kind]
    adapters: list[Any] = [(name, "validation", TypeAdapter(each)) for name, each in ((kind, model), ("look", Look))]
    schemas, shared = TypeAdapter.json_schemas(adapters, schema_generator=_Generator)
    schema, definitions = schemas[kind, "validation"], shared["$defs"]
    for definition in definitions.values():
        fields = definition.get("properties", {})
        if "look" in fields:  # It is laid over a character's own before it is checked, so its model is a plain table.
            fields["look"] = schemas["look", "validation"]
        if "viseme_set" in fields:  # These are turned into `audio` and our own visemes before the model sees them.
            fields["audio_file"] = _AUDIO_FILE
            fields["visemes"] = {"anyOf": [fields["visemes"], *_FOREIGN_VISEMES]}
        if fields.get("format", {}).get("type") == "integer":
            fields["format"] = {"const": fields["format"]["default"]}
    for request in (Hello, AskState, Subscribe) if kind == "events" else ():
        definitions[request.__name__]["properties"]["id"] = {}
    if "$ref" in schema:
        schema = definitions.pop(schema["$ref"].rpartition("/")[2])
    whole = {"$schema": _Generator.schema_dialect, **schema, "title": title, "$defs": definitions}
    return json.dumps(whole, indent=1) + "\n"


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        """Such a function spells out a shorthand. Trying it shows which field or item the shorthand stands for."""
        full = super().function_before_schema(schema)
        spell_out: Any = schema["function"]["function"]
        if schema["function"]["type"] != "no-info" or hasattr(spell_out, "__self__"):  # A model's own checks.
            return full
        forms = [full]
        for short in _SHORTHANDS:
            spelt = spell_out(short)
            if spelt is not short:
                table = self.resolve_ref_schema(full)
                if isinstance(spelt, Mapping):
                    form = table["properties"][next(key for key, value in spelt.items() if value == short)]
                else:
                    form = table["prefixItems"][0] if "prefixItems" in table else table["items"]
                forms += [form] * (form not in forms)
        return {"anyOf": forms} if len(forms) > 1 else full
