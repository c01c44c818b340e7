"""Classes for the `environment_factory` of TRL's `GRPOTrainer`. TRL itself is not imported."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from data_cleaning_env.spec import SPEC as DATA_CLEANING
from dataops_core.actions import ActionSpec
from dataops_core.catalog import Catalog, ResetArguments
from dataops_core.errors import UsageError, listed
from dataops_core.schemas import Json
from dataops_core.spec import EnvironmentSpec
from dataops_core.task import Task
from dataops_env.catalog import build_catalog
from dataops_env.evaluation.llm.chat import TOOLS_PROMPT
from dataops_env.evaluation.llm.replies import call_as_action
from dataops_env.trainers.rollout import Rollout, all_actions
from pipeline_debug_env.spec import SPEC as PIPELINE_DEBUG

__all__ = ["DataCleaningTools", "PipelineDebugTools", "dataset_rows"]


def dataset_rows(task_id: str, count: int, split: str = "train", **options: Any) -> list[Json]:
    """Rows for `Dataset.from_list`: a split's first episodes. TRL adds each one's brief."""
    if not task_id.startswith("table:"):
        # `reset` ignores columns that it does not know, so it would pass over a misspelt option.
        build_catalog().prepare({"task_id": task_id, "split": split, "index": 0, **options})
    prompt = [{"role": "system", "content": TOOLS_PROMPT}, {"role": "user", "content": ""}]
    return [
        {"prompt": prompt, "task_id": task_id, "split": split, "index": index, **options}
        for index in range(count)
    ]


class _Tools:
    """TRL makes a tool of every public method but `reset` and `get_reward`."""

    _spec: ClassVar[EnvironmentSpec]

    def __init_subclass__(cls, spec: EnvironmentSpec | None = None) -> None:
        if spec is not None:
            cls._spec = spec
            for action in all_actions(spec):
                setattr(cls, action.name, _tool(action))

    def __init__(self, base_url: str | None = None, *, tables: Iterable[Task] = ()) -> None:
        """Plays in this process, or on the server at `base_url`."""
        catalog = Catalog([self._spec], tables)
        self._rollout = Rollout(catalog, base_url)
        self._default_task = catalog.tasks[0]
        self._reset_names = {
            *ResetArguments.model_fields,
            *(name for task in catalog.tasks for name in task.options.model_fields),
        }
        self._failure: Exception | None = None

    def reset(self, /, **row: Any) -> str:
        """Start the episode that a data set's row names. Its other columns are ignored."""
        given = {key: row[key] for key in row if key in self._reset_names and row[key] is not None}
        if "seed" not in given and "index" not in given:
            # Each rollout would draw its own episode, and GRPO compares rollouts of the same one.
            raise UsageError(f"A row needs a seed, or a split and an index. It has: {listed(row)}.")
        self._failure = None
        return self._rollout.reset(
            {"task_id": self._default_task.id, "reward_mode": "outcome", **given}
        )

    def get_reward(self) -> float:
        """The episode's return, which outside `classic` mode is its outcome."""
        if self._failure:
            raise self._failure
        self._rollout.finish()
        return self._rollout.total_reward

    def _call(self, name: str, arguments: Json) -> str:
        try:
            return self._rollout.step(call_as_action(name, arguments))
        except Exception as error:
            # TRL shows a tool's exception to the model and goes on, as if the model were at fault.
            self._failure = error
            raise


def _tool(action: ActionSpec) -> Callable[..., str]:
    """A method with the signature and docstring from which TRL writes the action's schema.

    It takes any arguments, so that a wrong call is the episode's invalid action.
    """

    def tool(self: _Tools, /, **arguments: Any) -> str:
        return self._call(action.name, arguments)

    parameters = [
        inspect.Parameter(
            each.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=inspect.Parameter.empty if each.required else None,
            annotation=int if each.is_integer else str,
        )
        for each in action.arguments
    ]
    lines = [f"    {each.name}: {each.description}" for each in action.arguments]
    tool.__name__ = tool.__qualname__ = action.name
    tool.__doc__ = "\n".join([action.description, *(["", "Args:", *lines] if lines else [])])
    tool.__annotations__ = {each.name: each.annotation for each in parameters}
    this = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    vars(tool)["__signature__"] = inspect.Signature([this, *parameters])
    return tool


class DataCleaningTools(_Tools, spec=DATA_CLEANING):
    """Data cleaning, with a method for each action."""


class PipelineDebugTools(_Tools, spec=PIPELINE_DEBUG):
    """Pipeline debugging, with a method for each action."""
