"""JSON in and out. orjson refuses NaN, lone surrogates, endless digits and deep nesting."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import orjson

from dataops_core.episode import Step, recorded
from dataops_core.errors import shown
from dataops_core.schemas import Json
from dataops_core.task import Setup
from dataops_env.server.errors import Refusal


def load_object(text: str | bytes, what: str) -> Json:
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        message = f"{what} is not valid JSON: {error.msg} at character {error.pos}."
        raise Refusal(400, "INVALID_JSON", message) from None
    return as_object(value, what)


def as_object(value: object, what: str) -> Json:
    if not isinstance(value, dict):
        got = "null or missing" if value is None else shown(value)
        raise Refusal.invalid(f"{what} must be a JSON object, not {got}.")
    return value


def refuse_long_values(action: Json, setup: Setup, limit: int) -> None:
    """An argument that only heavy actions take is left to the episode, which admits bulk edits."""
    arguments = [(spec, each) for spec in setup.actions.values() for each in spec.arguments]
    bounded = {each.name for spec, each in arguments if not spec.heavy}
    unbounded = {each.name for _, each in arguments} - bounded
    typed = {each.name for _, each in arguments if each.model}
    rest = {name: value for name, value in action.items() if name not in unbounded}
    for name, value in rest.items():
        is_nested = name in typed and not isinstance(value, str)
        text = dump_action(value).decode() if is_nested else value
        if isinstance(text, str) and len(text) > limit:
            raise Refusal.too_large(f"The value of {shown(name)}", limit, "characters")
    # Lists and extra keys count too. As JSON, a character takes up to six bytes.
    if len(dump_action(rest)) > (most := 6 * limit + 1024):
        raise Refusal.too_large("The action", most, "bytes")


def dump_action(action: Mapping[str, Any]) -> bytes:
    try:
        return orjson.dumps(action)
    except orjson.JSONEncodeError as error:
        raise Refusal.invalid(f"The action cannot be kept as JSON: {error}.") from None


class Answer(NamedTuple):
    """A step as the JSON that is sent, which the server passes on without reading it."""

    json: bytes
    # None until the episode has ended.
    outcome: float | None
    invalid: bool
    interrupted: bool

    @staticmethod
    def of(step: Step) -> "Answer":
        observation, invalid = step.observation, step.was_invalid
        return Answer(
            orjson.dumps({"observation": observation, "reward": step.reward, "done": step.done}),
            observation["grade"]["outcome"] if step.done else None,
            invalid,
            (invalid or step.done) and step.interrupted,
        )

    @property
    def done(self) -> bool:
        return self.outcome is not None

    def step(self) -> Step:
        return Step(**orjson.loads(self.json))

    def recorded(self, action: bytes) -> bytes:
        """The action that got this answer, as it is kept for a replay."""
        if not self.interrupted:
            return action
        return dump_action(recorded(orjson.loads(action), self.step()))
