"""Inspect tasks: one for each built-in environment, and one that plays any task."""

import json
from collections.abc import Sequence
from contextlib import closing

from anyio import CancelScope
from anyio.to_thread import run_sync
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    ModelOutput,
    get_model,
)
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolInfo, ToolParams

from dataops_core.catalog import checked
from dataops_core.errors import UsageError
from dataops_core.schemas import Json
from dataops_core.task import Task as EnvironmentTask
from dataops_env.catalog import build_catalog
from dataops_env.evaluation.llm.chat import TOOLS_PROMPT
from dataops_env.evaluation.llm.replies import call_as_action, written_actions
from dataops_env.evaluation.logs.record import Trial
from dataops_env.evaluation.run.plan import plan_trials, seed_range
from dataops_env.evaluation.run.player import Player, offered_actions
from dataops_env.file_tasks import FileFlags
from dataops_env.trainers.rollout import Rollout

__all__ = ["any_task", "data_cleaning", "pipeline_debug"]


@task
def data_cleaning(
    task_id: str = "clean_small",
    episodes: int = 20,
    seed: int = 0,
    split: str = "test",
    options: Json | None = None,
    base_url: str | None = None,
    files: Json | None = None,
) -> Task:
    """Clean a table.

    Args:
        task_id: A task's id, or `ID@VERSION`.
        episodes: How many of the split's indexes to play.
        seed: The first index.
        split: `train`, `test` or `transfer`.
        options: The task's reset options.
        base_url: A server to play on, in place of this process.
        files: The flags that make tasks from files, as in `{"table": ["people=clean.csv"]}`.
    """
    return _task(
        "data_cleaning", task_id, seed_range(seed, episodes), split, options, base_url, files
    )


@task
def pipeline_debug(
    task_id: str = "pipeline_small",
    episodes: int = 20,
    seed: int = 0,
    split: str = "test",
    options: Json | None = None,
    base_url: str | None = None,
    files: Json | None = None,
) -> Task:
    """Find a pipeline's fault.

    Args:
        task_id: A task's id, or `ID@VERSION`.
        episodes: How many of the split's indexes to play.
        seed: The first index.
        split: `train`, `test` or `transfer`.
        options: The task's reset options.
        base_url: A server to play on, in place of this process.
        files: The flags that make tasks from files, as for `any_task`.
    """
    return _task(
        "pipeline_debug", task_id, seed_range(seed, episodes), split, options, base_url, files
    )


@task
def any_task(
    task_id: str,
    episodes: int = 20,
    seed: int = 0,
    split: str = "test",
    options: Json | None = None,
    base_url: str | None = None,
    files: Json | None = None,
) -> Task:
    """A task of any environment, a plug-in's too.

    Args:
        task_id: One that `dataops tasks` lists.
        episodes: How many of the split's indexes to play.
        seed: The first index.
        split: `train`, `test` or `transfer`.
        options: The task's reset options.
        base_url: A server to play on, in place of this process.
        files: The flags that make tasks from files, as in `{"table": ["people=clean.csv"]}`.
    """
    return _task(None, task_id, seed_range(seed, episodes), split, options, base_url, files)


def _file_tasks(files: Json | None) -> tuple[EnvironmentTask, ...]:
    return checked(FileFlags, files or {}).tasks()


def _task(
    environment: str | None,
    task_id: str,
    seeds: range,
    split: str,
    options: Json | None,
    url: str | None,
    files: Json | None,
) -> Task:
    flags = [f"{name}={json.dumps(value)}" for name, value in (options or {}).items()]
    player = Player("oracle", tables=_file_tasks(files), url=url)
    trials = plan_trials(player, [task_id], seeds, split=split, options=flags)
    if environment and any(trial.environment != environment for trial in trials):
        raise UsageError(f"{task_id} is not a task of {environment}.")
    samples = [
        Sample(trial.title, id=trial.title, metadata={"trial": trial.model_dump()})
        for trial in trials
    ]
    return Task(
        samples, solver=play_episode(url, files), scorer=outcome(), version=trials[0].task_version
    )


@solver
def play_episode(base_url: str | None, files: Json | None = None) -> Solver:
    """Its own loop, not Inspect's: a wrong call must reach the episode, and use up budget."""
    catalog = build_catalog(_file_tasks(files))

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        trial = Trial.model_validate(state.metadata["trial"])
        tools = [
            ToolInfo(
                name=action.name,
                description=action.description,
                parameters=ToolParams.model_validate(action.parameters()),
            )
            for action in offered_actions(catalog, trial)
        ]
        with closing(Rollout(catalog, base_url)) as rollout:
            brief = await run_sync(rollout.reset, trial.reset_arguments())
            try:
                state.messages = [
                    ChatMessageSystem(content=TOOLS_PROMPT),
                    ChatMessageUser(content=brief),
                ]
                while not rollout.done:
                    state.output = await get_model().generate(state.messages, tools)
                    if state.output.stop_reason == "model_length":
                        break
                    state.messages.append(state.output.message)
                    state.messages.extend(await run_sync(_answers, rollout, state.output))
            finally:
                # Inspect ends a sample at a limit by raising, and then scores it.
                with CancelScope(shield=True):
                    state.store.set("grade", await run_sync(rollout.finish))
        return state

    return solve


def _answers(rollout: Rollout, output: ModelOutput) -> Sequence[ChatMessageTool | ChatMessageUser]:
    if not output.message.tool_calls:
        results = [rollout.step(action) for action in written_actions(output.completion)]
        return [ChatMessageUser(content="\n\n".join(results))]
    return [
        ChatMessageTool(
            content=rollout.step(call_as_action(call.function, call.parse_error or call.arguments)),
            tool_call_id=call.id,
            function=call.function,
        )
        for call in output.message.tool_calls
    ]


@scorer(metrics=[mean(), stderr()])
def outcome() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        grade = state.store.get("grade")
        if grade is None:
            return Score(value=0.0, explanation="A limit was reached before the episode began.")
        explanation = grade.get("explanation")
        if not explanation and "f1" in grade:
            explanation = f"Repair F1 {grade['f1']:.3f}."
        return Score(value=grade["outcome"], explanation=explanation, metadata=grade)

    return score
