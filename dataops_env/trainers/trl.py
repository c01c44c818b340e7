"""Classes for the `environment_factory` of TRL's `GRPOTrainer`. TRL itself is not imported."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import or_
from types import GenericAlias, MethodType, NoneType
from typing import Any, ClassVar

from data_cleaning_env.play.actions import ALL_ACTIONS
from data_cleaning_env.spec import SPEC as DATA_CLEANING
from dataops_core.actions import ActionSpec, Argument, merged_actions
from dataops_core.catalog import Catalog, ResetArguments
from dataops_core.errors import UsageError, listed
from dataops_core.schemas import Json
from dataops_core.spec import EnvironmentSpec
from dataops_core.task import Task
from dataops_core.typed_arguments import shape
from dataops_env.catalog import build_catalog
from dataops_env.evaluation.llm.chat import TOOLS_PROMPT
from dataops_env.evaluation.llm.replies import call_as_action
from dataops_env.trainers.rollout import Rollout, all_actions
from pipeline_debug_env.spec import SPEC as PIPELINE_DEBUG

__all__ = ["DataCleaningTools", "PipelineDebugTools", "dataset_rows", "tools_for"]

_TYPES: dict[object, Any] = {
    "array": list,
    "boolean": bool,
    "integer": int,
    "null": NoneType,
    "number": float,
    "object": dict,
    "string": str,
}


def dataset_rows(task_id: str, count: int, split: str = "train", **options: Any) -> list[Json]:
    """Rows for `Dataset.from_list`: a split's first episodes. TRL adds each one's brief.

    Args:
        task_id: A task's id, or `ID@VERSION`.
        count: How many episodes.
        split: `train`, `test` or `transfer`.
        options: Further reset arguments, for every row.
    """
    if ":" not in task_id:  # A task from files is known only to those who have them.
        # `reset` ignores columns that it does not know, so it would pass over a misspelt option.
        build_catalog().prepare({"task_id": task_id, "split": split, "index": 0, **options})
    prompt = [{"role": "system", "content": TOOLS_PROMPT}, {"role": "user", "content": ""}]
    return [
        {"prompt": prompt, "task_id": task_id, "split": split, "index": index, **options}
        for index in range(count)
    ]


class _Tools:
    """TRL makes a tool of every public method but `reset` and `get_reward`."""

    _environment: ClassVar[str]
    # The one task that a class from `tools_for` is made for.
    _task: ClassVar[Task | None] = None

    def __init_subclass__(
        cls,
        spec: EnvironmentSpec | None = None,
        task: Task | None = None,
        actions: Sequence[ActionSpec] = (),
    ) -> None:
        if spec is not None:
            cls._environment, actions = spec.name, actions or all_actions(spec)
        elif task is not None:
            cls._environment, cls._task, actions = task.environment, task, task.actions
        for action in actions:
            setattr(cls, action.name, _tool(action))

    def __init__(self, base_url: str | None = None, *, tables: Iterable[Task] = ()) -> None:
        """TRL makes one for each rollout.

        Args:
            base_url: A server to play on, in place of this process.
            tables: Tasks made from your files, such as those of `table_task`.
        """
        spec = build_catalog().specs[self._environment]
        own = [] if self._task is None or self._task in spec.tasks else [self._task]
        catalog = Catalog([spec], dict.fromkeys([*own, *tables]))
        # A task from files may have actions that no built-in task has.
        for action in merged_actions(each for task in catalog.extra_tasks for each in task.actions):
            if not hasattr(self, action.name):
                setattr(self, action.name, MethodType(_tool(action), self))
        self._rollout = Rollout(catalog, base_url)
        self._default_task = self._task or catalog.tasks[0]
        self._reset_names = {
            *ResetArguments.model_fields,
            *(
                name
                for task in (*catalog.tasks, *catalog.older_tasks)
                for name in task.options.model_fields
            ),
        }
        self._failure: Exception | None = None

    def reset(self, /, **row: Any) -> str:
        """Start the episode that a data set's row names.

        Args:
            row: A reset's arguments, with a `seed` or with a `split` and an `index`. Other columns
                are ignored.
        """
        given = {key: row[key] for key in row if key in self._reset_names and row[key] is not None}
        if "seed" not in given and "index" not in given:
            # Each rollout would draw its own episode, and GRPO compares rollouts of the same one.
            raise UsageError(f"A row needs a seed, or a split and an index. It has: {listed(row)}.")
        self._failure = None
        task = self._default_task
        # A class that is made for one task keeps to its version, unless the row names another.
        pinned = self._task is not None and "task_version" not in given
        if given.setdefault("task_id", task.id) == task.id and pinned:
            given["task_version"] = task.version
        return self._rollout.reset({"reward_mode": "outcome", **given})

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
            annotation=_annotation(each.schema()),
        )
        for each in action.arguments
    ]
    lines = [f"    {each.name}: {_described(each)}" for each in action.arguments]
    tool.__name__ = tool.__qualname__ = action.name
    tool.__doc__ = "\n".join([action.description, *(["", "Args:", *lines] if lines else [])])
    tool.__annotations__ = {each.name: each.annotation for each in parameters}
    this = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    vars(tool)["__signature__"] = inspect.Signature([this, *parameters])
    return tool


def _annotation(schema: Json) -> Any:
    """The nearest type that TRL can turn back into a schema."""
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return reduce(or_, map(_annotation, choices))
    if schema.get("type") == "array" and schema.get("items"):
        return GenericAlias(list, _annotation(schema["items"]))
    return _TYPES.get(schema.get("type"), Any)


def _described(argument: Argument) -> str:
    """TRL's schema has no keys of an object and no choices, so the description gives them."""
    if argument.model is None:
        return argument.description
    return f"{argument.description} ({shape(argument.schema())})".strip()


def tools_for(task: Task | str) -> type[_Tools]:
    """A class for `environment_factory` whose tools are exactly one task's actions.

    Args:
        task: The id of a built-in or a plug-in's task, or a task made from files. A row that
            names no task plays it.
    """
    chosen = build_catalog().task(task) if isinstance(task, str) else task

    class TaskTools(_Tools, task=chosen):
        """One task, with a method for each action."""

    return TaskTools


class DataCleaningTools(_Tools, spec=DATA_CLEANING, actions=ALL_ACTIONS):
    """Data cleaning on one table, with a method for each action. For data sets, see `tools_for`."""


class PipelineDebugTools(_Tools, spec=PIPELINE_DEBUG):
    """Pipeline debugging, with a method for each action."""
