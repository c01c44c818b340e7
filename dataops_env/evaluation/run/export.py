"""A record as a training example: chat messages with tool calls."""

from dataops_core.actions import parse_action
from dataops_core.catalog import Catalog
from dataops_core.episode import INVALID_PREFIX
from dataops_core.schemas import Json
from dataops_env.evaluation.llm import chat
from dataops_env.evaluation.logs.record import Record
from dataops_env.evaluation.run.player import offered_actions


def training_example(record: Record, catalog: Catalog) -> Json | None:
    """The episode as the `llm` agent would see it, one call a turn. None if no action was valid.

    Invalid actions are left out: they changed nothing, and a model should not learn them.
    """
    actions = {action.name: action for action in offered_actions(catalog, record)}
    turns: list[chat.Turn] = []
    for action, text in zip(record.actions, record.texts[1:], strict=True):
        if not text.startswith(INVALID_PREFIX):
            name, arguments = parse_action(action, actions)
            call = chat.Call({"action_type": name, **arguments}, chat.call_id(len(turns) + 1))
            call.result = text
            turns.append(chat.Turn("", [call]))
    if not turns:
        return None
    # The last result holds the grade, and no turn of the model follows it.
    messages = chat.messages(record.texts[0], turns, tools=True, arguments_as_text=False)[:-1]
    return {"messages": messages, "tools": chat.tool_schemas(actions.values())}
