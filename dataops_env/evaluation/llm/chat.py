"""An episode as a chat: the one form that the `llm` agent, exports and trainers share."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from dataops_core.actions import ActionSpec
from dataops_core.schemas import Json

_ROLE = "You are a careful data engineer. Do the task that follows, within its budget of actions."
TOOLS_PROMPT = f"{_ROLE} Each action is a tool: act by calling it."
JSON_PROMPT = f"{_ROLE} Answer each message with one action, as a JSON object."


@dataclass
class Call:
    """One action in a reply, and the `text` that it gave."""

    action: Json
    # None when the action was written in the reply's words, not as a tool call.
    id: str | None = None
    # A provider's own fields, such as a signed thought, which it wants back.
    extra: Json = field(default_factory=dict)
    result: str = ""


@dataclass
class Turn:
    """One reply of the model."""

    words: str
    calls: list[Call]


def tool_schemas(actions: Iterable[ActionSpec]) -> list[Json]:
    return [
        {
            "type": "function",
            "function": {
                "name": action.name,
                "description": action.description,
                "parameters": action.parameters(),
            },
        }
        for action in actions
    ]


def call_id(number: int) -> str:
    """Nine letters and digits, which is all that Mistral's templates accept."""
    return f"call{number:05}"


def messages(
    brief: str, turns: Sequence[Turn], *, tools: bool, arguments_as_text: bool = True
) -> list[Json]:
    """The chat so far. OpenAI's API takes a call's arguments as text; chat templates as objects."""
    chat: list[Json] = [
        {"role": "system", "content": TOOLS_PROMPT if tools else JSON_PROMPT},
        {"role": "user", "content": brief},
    ]
    for turn in turns:
        if tools and turn.calls[0].id is not None:
            calls = [_tool_call(call, arguments_as_text) for call in turn.calls]
            chat.append({"role": "assistant", "content": turn.words, "tool_calls": calls})
            chat += [
                {"role": "tool", "tool_call_id": call.id, "content": call.result}
                for call in turn.calls
            ]
        else:
            written = [json.dumps(call.action) for call in turn.calls if call.id is not None]
            # Several servers refuse a message with no content.
            words = "\n".join([turn.words, *written]).strip() or "(no reply)"
            chat.append({"role": "assistant", "content": words})
            chat.append({"role": "user", "content": "\n\n".join(c.result for c in turn.calls)})
    return chat


def _tool_call(call: Call, arguments_as_text: bool) -> Json:
    arguments = {key: value for key, value in call.action.items() if key != "action_type"}
    function = {
        "name": call.action["action_type"],
        "arguments": json.dumps(arguments, ensure_ascii=False) if arguments_as_text else arguments,
    }
    return {**call.extra, "id": call.id, "type": "function", "function": function}
