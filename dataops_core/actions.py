"""Actions: what a task offers, and how whatever an agent sent is read as one of them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import BaseModel

from dataops_core.errors import InvalidAction, listed, shown
from dataops_core.schemas import ActionFields, Json

_INTEGER = re.compile(r"\s*[+-]?[0-9]{1,18}\s*")


@dataclass(frozen=True, slots=True)
class Argument:
    name: str
    is_integer: bool
    required: bool
    description: str

    def read(self, value: object) -> int | str:
        return self._integer(value) if self.is_integer else self._text(value)

    def _integer(self, value: object) -> int:
        if type(value) is int and abs(value) < 10**18:
            return value
        if isinstance(value, float) and value.is_integer() and abs(value) < 10**18:
            return int(value)
        if isinstance(value, str) and _INTEGER.fullmatch(value):
            return int(value.strip())
        raise InvalidAction(f"{self.name} must be an integer, not {shown(value)}.")

    def _text(self, value: object) -> str:
        if isinstance(value, str):
            if "\0" in value or not (value.isascii() or _is_unicode(value)):
                raise InvalidAction(f"{self.name} holds a NUL or a lone surrogate. Remove it.")
            return value
        # A JSON parser may have rounded a longer number, and the cell would differ by transport.
        if type(value) is int and -(2**63) < value < 2**63:
            return str(value)
        if isinstance(value, float) and abs(value) < 2**53:
            return repr(value)
        raise InvalidAction(f"{self.name} must be a string, not {shown(value)}.")


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


@dataclass(frozen=True, slots=True)
class ActionSpec:
    """One action. Briefs, tool schemas and docs tables are all written from these."""

    name: str
    description: str
    arguments: tuple[Argument, ...]
    # Every field of the environment's action model: an action ignores those it does not use.
    known_keys: frozenset[str]

    @classmethod
    def of(
        cls,
        model: type[ActionFields],
        name: str,
        description: str,
        required: tuple[str, ...] = (),
        optional: tuple[str, ...] = (),
    ) -> "ActionSpec":
        """Take the arguments' types and descriptions from the environment's action model."""
        fields = model.model_fields
        arguments = tuple(
            Argument(
                name=key,
                is_integer=int in get_args(fields[key].annotation),
                required=key in required,
                description=fields[key].description or "",
            )
            for key in required + optional
        )
        return cls(name, description, arguments, frozenset(fields))

    @property
    def signature(self) -> str:
        names = (each.name + ("" if each.required else "?") for each in self.arguments)
        return f"{self.name}({', '.join(names)})"

    def parameters(self) -> Json:
        """The arguments as a JSON schema, as tool-calling APIs take it."""
        return {
            "type": "object",
            "properties": {
                each.name: {
                    "type": "integer" if each.is_integer else "string",
                    "description": each.description,
                }
                for each in self.arguments
            },
            "required": [each.name for each in self.arguments if each.required],
        }


def action_json(action: Mapping[str, Any] | BaseModel) -> Json:
    """A typed action or a mapping, as the object that goes on the wire."""
    if isinstance(action, BaseModel):
        return action.model_dump(exclude_defaults=True, warnings=False)
    return dict(action)


def parse_action(raw: Mapping[str, Any], offered: Mapping[str, ActionSpec]) -> tuple[str, Json]:
    """The action's name and its typed arguments. Absent optional arguments are left out."""
    name = raw.get("action_type")
    spec = offered.get(name.strip().lower()) if isinstance(name, str) else None
    if spec is None:
        missing = name is None or name == ""
        problem = "action_type is missing" if missing else f"There is no action {shown(name)} here"
        signatures = listed(each.signature for each in offered.values())
        raise InvalidAction(f"{problem}. Set action_type to one of: {signatures}.")
    if not spec.known_keys.issuperset(raw):
        for key, value in raw.items():
            if value is not None and key not in spec.known_keys:
                raise InvalidAction(f"There is no argument {shown(key)}. Use {spec.signature}.")
    arguments: Json = {}
    for argument in spec.arguments:
        value = raw.get(argument.name)
        if value is not None:
            arguments[argument.name] = argument.read(value)
        elif argument.required:
            raise InvalidAction(
                f"{argument.name} is missing ({argument.description}). Use {spec.signature}."
            )
    return spec.name, arguments
