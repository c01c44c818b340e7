"""Reads the actions in a model's reply. Every reply gives at least one, so every episode ends."""

import json
import re
from collections.abc import Iterator

import orjson

from dataops_core.schemas import Json
from dataops_env.evaluation.llm.chat import Call, Turn, call_id

# Not strict: models break lines inside the strings that hold their SQL.
_DECODER = json.JSONDecoder(strict=False)
_OBJECT_START = re.compile(r'\{\s*"')
_TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_WRAPPERS = ("action", "actions", "function", "function_call", "tool_call", "tool_calls")
# A failed start costs a scan of the rest, so a reply stuck in a loop gets only so many.
_MOST_STARTS = 500


def read_reply(message: Json, calls_so_far: int) -> Turn:
    """The reply's tool calls, or else the JSON actions in its words, or else an empty action."""
    words = _words(message.get("content"))
    sent = message.get("tool_calls")
    calls = [
        _read_call(raw, call_id(number))
        for number, raw in enumerate(sent if isinstance(sent, list) else [], calls_so_far + 1)
        if isinstance(raw, dict)
    ]
    return Turn(words, calls or [Call(action) for action in written_actions(words)])


def written_actions(words: str) -> list[Json]:
    """Each action written as JSON among these words, leaving out a reasoning model's thoughts."""
    answer = words.rpartition("</think>")[2].partition("<think>")[0]
    return [action for found in _objects(answer) for action in _actions_in(found)] or [{}]


def _actions_in(found: object) -> list[Json]:
    if isinstance(found, list):
        return [action for each in found for action in _actions_in(each)]
    if not isinstance(found, dict):
        return []
    if "action_type" in found:
        return [found]
    if "name" in found and ("arguments" in found or "parameters" in found):
        # A tool call that the server left as text.
        return [call_as_action(found["name"], found.get("arguments", found.get("parameters")))]
    return [action for key in _WRAPPERS for action in _actions_in(found.get(key))]


def _words(content: object) -> str:
    if isinstance(content, list):
        content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""


def _objects(text: str) -> Iterator[Json]:
    position = 0
    for _ in range(_MOST_STARTS):
        start = _OBJECT_START.search(text, position)
        if start is None:
            return
        try:
            found, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            position = start.end()
        else:
            if _is_plain(found):
                yield found


def _is_plain(value: object) -> bool:
    """False for what Python parses but a wire refuses: NaN, lone surrogates, endless nesting."""
    try:
        return bool(orjson.loads(orjson.dumps(value)) == value)
    except orjson.JSONEncodeError:
        return False


def _read_call(raw: Json, spare_id: str) -> Call:
    function = raw["function"] if isinstance(raw.get("function"), dict) else {}
    action = call_as_action(function.get("name"), function.get("arguments"))
    own_id = raw.get("id")
    extra = {key: raw[key] for key in raw if key not in ("id", "type", "function", "index")}
    # All of it goes back in the next request, which must be one that can be sent.
    is_usable = own_id and isinstance(own_id, str) and _is_plain(own_id)
    return Call(action, own_id if is_usable else spare_id, extra if _is_plain(extra) else {})


def call_as_action(name: object, arguments: object) -> Json:
    """A call as an action. A broken call gives one that the episode will find invalid."""
    action = {"action_type": name if _TOOL_NAME.fullmatch(str(name or "")) else "unnamed"}
    try:
        given = _DECODER.decode(arguments.strip() or "{}") if type(arguments) is str else arguments
    except (ValueError, RecursionError):
        given = arguments
    if given is None:
        return action
    if isinstance(given, dict) and _is_plain(given):
        return action | given | action
    return {**action, "unreadable_json": ascii(arguments)[:200]}
