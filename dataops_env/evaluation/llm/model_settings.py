"""Which language model to ask, and how. Apart from its client, which is slow to import."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field

from dataops_core.errors import UsageError, shown


def _api_key() -> str:
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not key:
        raise UsageError("Set OPENAI_API_KEY. For a local server that needs none, any value works.")
    return key


@dataclass(frozen=True)
class ModelSettings:
    model: str
    base_url: str | None = None
    tools: bool = True
    temperature: float | None = None
    max_tokens: int | None = None
    # A JSON object of further request fields. As text, so that settings can be hashed.
    extra_body: str = "{}"
    timeout: float = 300.0
    retries: int = 5
    api_key: str = field(default_factory=_api_key, repr=False)

    def __post_init__(self) -> None:
        if not self.model:
            raise UsageError("The llm agent needs --model NAME.")
        if self.base_url and not self.base_url.lower().startswith(("http://", "https://")):
            raise UsageError("The base URL must look like http://localhost:8080/v1.")
        self.extra_fields()

    def extra_fields(self) -> dict[str, object]:
        with suppress(ValueError):
            if isinstance(fields := json.loads(self.extra_body), dict):
                return fields
        raise UsageError(f"--extra-body must be a JSON object, not {shown(self.extra_body)}.")

    def identity(self) -> dict[str, object]:
        """What decides the model's play. Its address does not: a restarted server may move."""
        return {
            "model": self.model,
            "tools": self.tools,
            "temperature": self.temperature,
            "max_tokens": self.max_tokens,
            "extra_body": self.extra_fields() or None,
        }
