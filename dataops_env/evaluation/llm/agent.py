"""The `llm` agent: a language model that reads `text` and nothing else."""

import logging
from collections import deque
from collections.abc import Iterable

from dataops_core.actions import ActionSpec
from dataops_core.schemas import Json
from dataops_env.evaluation.llm import chat
from dataops_env.evaluation.llm.endpoint import (
    BrokenCall,
    Completion,
    ContextFull,
    Endpoint,
    ToolsRefused,
)
from dataops_env.evaluation.llm.replies import read_reply

_log = logging.getLogger(__name__)


class LlmAgent:
    def __init__(self, endpoint: Endpoint, actions: Iterable[ActionSpec]) -> None:
        self._endpoint = endpoint
        self._tools = chat.tool_schemas(actions)
        self._use_tools = endpoint.takes_tools is not False
        self._brief = ""
        self._turns: list[chat.Turn] = []
        # The latest reply's calls that have no result yet. The first is the one being played.
        self._unanswered: deque[chat.Call] = deque()
        self._replies: list[str] = []
        self._tokens = {"input_tokens": 0, "output_tokens": 0}

    def act(self, observation: Json) -> Json:
        if self._unanswered:
            self._unanswered.popleft().result = observation["text"]
        else:
            self._brief = observation["text"]
        if self._unanswered:
            self._replies.append("")
        else:
            completion = self._complete()
            self._tokens["input_tokens"] += completion.input_tokens or 0
            self._tokens["output_tokens"] += completion.output_tokens or 0
            turn = read_reply(completion.message, len(self._replies))
            self._turns.append(turn)
            self._unanswered.extend(turn.calls)
            self._replies.append(turn.words)
        return self._unanswered[0].action

    def account(self) -> Json:
        """Its part of the episode's record. Tokens are left out if the server counted none."""
        return {"replies": self._replies, **(self._tokens if any(self._tokens.values()) else {})}

    def _complete(self) -> Completion:
        tools_at_first = self._use_tools
        while True:
            messages = chat.messages(self._brief, self._turns, tools=self._use_tools)
            try:
                completion = self._endpoint.complete(
                    messages, self._tools if self._use_tools else None
                )
            except BrokenCall:
                return Completion({}, None, None)
            except ToolsRefused as refusal:
                _log.warning("Going on in plain JSON, without tools. %s", refusal)
                self._use_tools = False
            except ContextFull:
                # Counting these as errors would drop the long, failing episodes from the mean.
                if not self._turns:
                    raise
                del self._turns[: (len(self._turns) + 1) // 2]
            else:
                if tools_at_first and self._endpoint.takes_tools is None:
                    self._endpoint.takes_tools = self._use_tools
                return completion
