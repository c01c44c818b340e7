"""Actions: what a task offers, and how whatever an agent sent is read as one of them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from dataops_core import typed_arguments
from dataops_core.errors import InvalidAction, listed, shown
from dataops_core.schemas import ActionFields, Json

_INTEGER = re.compile(r"\s*[+-]?[0-9]{1,18}\s*")


@dataclass(frozen=True, slots=True)
class Argument:
    name: str
    is_integer: bool
    required: bool
    description: str
    # Unless it is a bare integer or string: the action model, whose field of this name types it.
    model: type[ActionFields] | None = None

    @classmethod
    def of(cls, model: type[ActionFields], name: str, required: bool) -> "Argument":
        kind = typed_arguments.field_type(model, name)
        description = model.model_fields[name].description or ""
        argument = cls(
            name, kind is int, required, description, None if kind in (int, str) else model
        )
        argument.schema()  # A type that no tool can have is refused now, not at the first reset.
        return argument

    @property
    def signature(self) -> str:
        name = self.name if self.required else f"{self.name}?"
        return f"{name}: {typed_arguments.shape(self.schema())}" if self.model else name

    def schema(self) -> Json:
        if self.model:
            typed = typed_arguments.schema(self.model, self.name)
        else:
            typed = {"type": "integer" if self.is_integer else "string"}
        return {**typed, "description": self.description}

    def read(self, value: object) -> Any:
        if self.model:
            return typed_arguments.read(self.model, self.name, value)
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
    heavy: bool = False

    @classmethod
    def of(
        cls,
        model: type[ActionFields],
        name: str,
        description: str,
        required: tuple[str, ...] = (),
        optional: tuple[str, ...] = (),
        *,
        heavy: bool = False,
    ) -> "ActionSpec":
        """An action whose arguments take their types and descriptions from the action model.

        Args:
            model: The environment's action model.
            name: Its `action_type`.
            description: What it does, for briefs and tool schemas.
            required: The fields of `model` that it needs.
            optional: The fields that it may also be given.
            heavy: Whether it may run long or grow the episode, as an agent's SQL may. A server
                counts it as a heavy job. An argument that only heavy actions take is
                free of the server's `max_value_chars`, so the episode must bound it.
        """
        arguments = tuple(Argument.of(model, key, key in required) for key in required + optional)
        return cls(name, description, arguments, frozenset(model.model_fields), heavy)

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(each.signature for each in self.arguments)})"

    def parameters(self) -> Json:
        """The arguments as a JSON schema, as tool-calling APIs take it."""
        return {
            "type": "object",
            "properties": {each.name: each.schema() for each in self.arguments},
            "required": [each.name for each in self.arguments if each.required],
        }


def merged_actions(actions: Iterable[ActionSpec]) -> list[ActionSpec]:
    """One action of each name, for a list of tools that serves several tasks.

    It has the first one's description and every one's arguments. Those that all need are required.
    """
    by_name: dict[str, list[ActionSpec]] = {}
    for action in actions:
        by_name.setdefault(action.name, []).append(action)
    return [replace(same[0], arguments=_merged_arguments(same)) for same in by_name.values()]


def _merged_arguments(actions: list[ActionSpec]) -> tuple[Argument, ...]:
    needed = [{each.name for each in action.arguments if each.required} for action in actions]
    first: dict[str, Argument] = {}
    for action in actions:
        for each in action.arguments:
            first.setdefault(each.name, each)
    return tuple(
        replace(each, required=all(name in names for names in needed))
        for name, each in first.items()
    )


def action_json(action: Mapping[str, Any] | BaseModel) -> Json:
    """A typed action or a mapping, as the object that goes on the wire."""
    if isinstance(action, BaseModel):
        return action.model_dump(exclude_defaults=True, warnings=False)
    return dict(action)


def named_action(raw: Mapping[str, Any], offered: Mapping[str, ActionSpec]) -> ActionSpec | None:
    name = raw.get("action_type")
    return offered.get(name.strip().lower()) if isinstance(name, str) else None


def parse_action(raw: Mapping[str, Any], offered: Mapping[str, ActionSpec]) -> tuple[str, Json]:
    """The action's name and its typed arguments. Absent optional arguments are left out."""
    spec = named_action(raw, offered)
    if spec is None:
        name = raw.get("action_type")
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
