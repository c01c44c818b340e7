"""An OpenAI-compatible chat endpoint, and the ways in which one fails."""

import json
import re
import time
from dataclasses import dataclass
from typing import Any, cast

import openai

from dataops_core.schemas import Json
from dataops_env.evaluation.llm.model_settings import ModelSettings

# Servers agree on neither the status nor the code of these refusals, only on some words.
_ABOUT_CONTEXT = re.compile(
    r"context[ _](length|size|window|limit)|(prompt|input) is too long|too many (input )?tokens"
    r"|maximum (model length|prompt length|number of tokens)|`inputs` (tokens|must have)"
)
_ABOUT_A_BROKEN_CALL = re.compile(r"tool_use_failed|error parsing tool call")
_ABOUT_TOOLS = re.compile(r"tool|function")
_REFUSALS = (400, 404, 413, 422, 500, 501)


class EndpointError(Exception):
    """The endpoint gave no reply. That is never the model's score."""


class ContextFull(EndpointError):
    """The chat is longer than the model can read."""


class BrokenCall(EndpointError):
    """The model did reply, with a tool call that the server could not parse."""


class ToolsRefused(EndpointError):
    """The server takes no tools, or not this chat's calls."""


@dataclass(frozen=True)
class Completion:
    message: Json
    input_tokens: int | None
    output_tokens: int | None


class Endpoint:
    """Shared by the episodes of a run. The client retries rate limits, timeouts and 5xx."""

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._client = openai.OpenAI(
            api_key=settings.api_key,
            base_url=settings.base_url,
            timeout=settings.timeout,
            max_retries=settings.retries,
        )
        # None until a request with tools has been answered or refused.
        self.takes_tools: bool | None = None if settings.tools else False

    def complete(self, messages: list[Json], tools: list[Json] | None) -> Completion:
        for attempt in range(self._settings.retries + 1):
            time.sleep(0.1 * attempt)
            body = self._post(messages, tools)
            # Gateways answer 200 with an error or with nothing, which the client does not retry.
            if completion := _completion(body):
                return completion
            if _ABOUT_CONTEXT.search(body.lower()):
                raise ContextFull(self._line(f"The endpoint answered: {body}"))
        raise EndpointError(self._line(f"The endpoint's answer holds no reply: {body}"))

    def _post(self, messages: list[Json], tools: list[Json] | None) -> str:
        settings = self._settings
        try:
            return self._client.chat.completions.with_raw_response.create(
                model=settings.model,
                messages=cast(Any, messages),
                tools=cast(Any, tools) or openai.omit,
                temperature=openai.omit if settings.temperature is None else settings.temperature,
                max_completion_tokens=settings.max_tokens or openai.omit,
                extra_body=settings.extra_fields(),
            ).text
        except openai.APIStatusError as error:
            said = error.response.text
            kind = EndpointError
            if error.status_code in _REFUSALS and _ABOUT_CONTEXT.search(said.lower()):
                kind = ContextFull
            elif error.status_code in _REFUSALS and _ABOUT_A_BROKEN_CALL.search(said.lower()):
                kind = BrokenCall
            elif error.status_code in _REFUSALS and tools and _ABOUT_TOOLS.search(said.lower()):
                kind = ToolsRefused
            raise kind(self._line(f"The endpoint answered {error.status_code}: {said}")) from None
        except openai.APIError as error:
            place = self._client.base_url.netloc.decode()
            raise EndpointError(self._line(f"No answer from {place}: {error}")) from None

    def _line(self, message: str) -> str:
        """Fit for a log. A short key is a local server's placeholder, and may be any word."""
        key = self._settings.api_key
        return " ".join((message.replace(key, "***") if len(key) > 8 else message).split())[:300]


def _completion(body: str) -> Completion | None:
    try:
        answer = json.loads(body)
        choice = answer["choices"][0]
        message = choice["message"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    if not isinstance(message, dict) or choice.get("finish_reason") == "error":
        return None
    usage = answer["usage"] if isinstance(answer.get("usage"), dict) else {}
    counts = [usage.get("prompt_tokens"), usage.get("completion_tokens")]
    return Completion(message, *(count if type(count) is int else None for count in counts))
