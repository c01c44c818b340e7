"""What is asked of one episode, and what came of it."""

import json
from typing import Self

from pydantic import BaseModel, ConfigDict, field_validator, model_validator

from dataops_core.schemas import Grade, Json

LOG_VERSION = 1


class Trial(BaseModel):
    """An episode to play and who plays it. Two trials are the same only if every field is."""

    model_config = ConfigDict(strict=True)

    log_version: int = LOG_VERSION
    task_id: str
    task_version: int
    environment: str
    # A digest of the files behind a `table:` task.
    fingerprint: str | None = None
    split: str | None = None
    # None for a starter's worked example. In a split, the index.
    seed: int | None
    reward_mode: str
    options: Json = {}
    # The names of the task's actions.
    offered: list[str]
    agent: str
    # The model and its sampling settings, for `llm`.
    agent_settings: Json = {}

    @property
    def key(self) -> str:
        return json.dumps([getattr(self, name) for name in Trial.model_fields], sort_keys=True)

    @property
    def task_label(self) -> str:
        return self.task_id if self.task_version == 1 else f"{self.task_id}@{self.task_version}"

    @property
    def title(self) -> str:
        if self.seed is None:
            return f"{self.task_label}, worked example"
        return f"{self.task_label}, {f'{self.split} index' if self.split else 'seed'} {self.seed}"

    @property
    def player(self) -> str:
        return str(self.agent_settings.get("model", self.agent))

    def reset_arguments(self) -> Json:
        place = {"split": self.split, "index": self.seed} if self.split else {"seed": self.seed}
        return {
            **self.options,
            "task_id": self.task_id,
            "task_version": self.task_version,
            "reward_mode": self.reward_mode,
            **place,
        }


class Record(Trial):
    """A played trial: one line of a log. It has either a grade or an error."""

    grade: Json | None = None
    error: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    actions: list[Json] = []
    rewards: list[float] = []
    # The observations' `text`: the brief, then one for each action.
    texts: list[str] = []
    # What a model wrote beside each action.
    replies: list[str] = []

    @field_validator("grade")
    @classmethod
    def _is_a_grade(cls, grade: Json | None) -> Json | None:
        if grade is not None:
            Grade.model_validate(grade, strict=True)
        return grade

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.grade is None) == (self.error is None):
            raise ValueError("it needs either a grade or an error")
        if self.grade and not len(self.actions) == len(self.rewards) == len(self.texts) - 1:
            raise ValueError("its actions, rewards and texts differ in number")
        return self
