"""Arguments that are more than an integer or a string: lists, objects, booleans and the like.

Each is a field of an action model, whose annotation and constraints say what it admits.
"""

import json
import re
from contextlib import suppress
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import orjson
from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from dataops_core.errors import InvalidAction, shown
from dataops_core.schemas import Json

_ESCAPED_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")


def field_type(model: type[BaseModel], name: str) -> Any:
    """The field's type with its constraints, and without the None that stands for absence."""
    field = model.model_fields[name]
    kind: Any = field.annotation
    if get_origin(kind) in (Union, UnionType):
        kind = Union[tuple(each for each in get_args(kind) if each is not NoneType)]  # noqa: UP007
    return Annotated[kind, *field.metadata] if field.metadata else kind


def read(model: type[BaseModel], name: str, value: object) -> Any:
    """The value in plain JSON, with its defaults filled in."""
    try:
        return _checked(_adapter(model, name), name, value)
    except InvalidAction:
        if isinstance(value, str):
            # Many chat templates pass every argument as a string.
            with suppress(orjson.JSONDecodeError):
                return _checked(_adapter(model, name), name, orjson.loads(value))
        raise


def schema(model: type[BaseModel], name: str) -> Json:
    """Its JSON schema, with no `$ref`: many tool-calling APIs follow none."""
    whole = _adapter(model, name).json_schema()
    definitions = whole.pop("$defs", {})

    def inlined(part: Any, inside: tuple[str, ...]) -> Any:
        if isinstance(part, list):
            return [inlined(each, inside) for each in part]
        if not isinstance(part, dict):
            return part
        found = {key: inlined(each, inside) for key, each in part.items() if key != "$ref"}
        if "$ref" not in part:
            return found
        target = part["$ref"].rpartition("/")[2]
        if target in inside:
            raise TypeError(f"The argument {name} cannot be a tool's: {target} contains itself.")
        return inlined(definitions[target], (*inside, target)) | found

    result: Json = inlined(whole, ())
    return result


def shape(part: Json) -> str:
    """A schema in a few words, for a brief: `[{x: number, label?: string}, ...]`."""
    if "enum" in part or "const" in part:
        return " | ".join(map(json.dumps, part.get("enum") or [part["const"]]))
    if choices := part.get("anyOf") or part.get("oneOf"):
        return " | ".join(map(shape, choices))
    if "prefixItems" in part:
        return f"[{', '.join(map(shape, part['prefixItems']))}]"
    if part.get("type") == "array":
        return f"[{shape(part['items'])}, ...]"
    if "properties" in part:
        fields = (
            f"{key}{'' if key in part.get('required', ()) else '?'}: {shape(each)}"
            for key, each in part["properties"].items()
        )
        return f"{{{', '.join(fields)}}}"
    if isinstance(values := part.get("additionalProperties"), dict):
        return f"{{key: {shape(values)}, ...}}"
    return str(part.get("type", "any"))


@cache
def _adapter(model: type[BaseModel], name: str) -> TypeAdapter[Any]:
    return TypeAdapter(field_type(model, name))


def _checked(adapter: TypeAdapter[Any], name: str, value: object) -> Any:
    try:
        # Through the wire's parser, so that no value is read otherwise in process.
        sent = orjson.loads(json.dumps(value, default=to_jsonable_python))
        text = orjson.dumps(sent).decode()
    except (TypeError, ValueError, RecursionError):
        raise InvalidAction(f"{name} must be plain JSON, not {shown(value)}.") from None
    if _ESCAPED_NUL.search(text):
        raise InvalidAction(f"{name} holds a NUL. Remove it.")
    try:
        checked = adapter.validate_json(text, strict=True, extra="forbid")
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"[{shown(each)}]" for each in first["loc"])
        problem = first["msg"].removeprefix("Value error, ").rstrip(".")[:300]
        raise InvalidAction(f"Bad {name}{where} in {shown(value)}: {problem}.") from None
    return adapter.dump_python(checked, mode="json", by_alias=True)
