"""From a command's flags to the trials that it plays."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing

import orjson

from dataops_core.catalog import Catalog, ResetArguments
from dataops_core.errors import UsageError, listed, shown
from dataops_core.schemas import Json
from dataops_core.seeding import MAX_SEED
from dataops_core.task import SPLITS
from dataops_env.evaluation.logs.record import Trial
from dataops_env.evaluation.run.games import open_game
from dataops_env.evaluation.run.player import Player

ALL_TASKS = "all"


def seed_range(first: int, count: int) -> range:
    if first + count - 1 > MAX_SEED:
        raise UsageError(f"Seeds go up to {MAX_SEED}.")
    return range(first, first + count)


def choose_tasks(offered: Sequence[Json], names: Sequence[str], split: str | None) -> list[Json]:
    """The named tasks, each once. `all` stands for every task that has the split."""
    if split is not None and split not in SPLITS:
        raise UsageError(f"Unknown split: {shown(split)}. Valid: {listed(SPLITS)}.")
    by_id = {task["id"]: task for task in offered}
    every = [task["id"] for task in offered if split is None or split in task["splits"]]
    chosen = dict.fromkeys(each for n in names for each in (every if n == ALL_TASKS else [n]))
    for name in chosen:
        if name not in by_id:
            raise UsageError(f"Unknown task {shown(name)}. Valid: {listed([*by_id, ALL_TASKS])}.")
    return [by_id[name] for name in chosen]


def read_options(flags: Iterable[str], catalog: Catalog, task_id: str) -> Json:
    """`NAME=VALUE` flags as a task's reset options. A value is JSON, a word, or a list `a,b`."""
    task = next((task for task in catalog.tasks if task.id == task_id), None)
    schemas = task.options.model_json_schema()["properties"] if task else {}
    options = {}
    for flag in flags:
        name, equals, text = flag.partition("=")
        if not equals:
            raise UsageError(f"An option looks like rows=500, not {shown(flag)}.")
        if name in ResetArguments.model_fields:
            raise UsageError(f"{name} is not a task's option. See --help for its own flag.")
        try:
            options[name] = orjson.loads(text)
        except orjson.JSONDecodeError:
            is_list = "," in text or '"array"' in json.dumps(schemas.get(name))
            options[name] = [word.strip() for word in text.split(",")] if is_list else text
    return options


def plan_trials(
    player: Player,
    tasks: Sequence[str],
    seeds: Sequence[int | None],
    *,
    split: str | None = None,
    reward_mode: str = "outcome",
    options: Sequence[str] = (),
    note: Callable[[str], None] = lambda _: None,
) -> list[Trial]:
    """Each seed of each task. A wrong argument is refused here, before any episode is paid for.

    `all` leaves out a task that the player cannot play, and tells `note` why.
    """
    catalog = player.catalog
    trials = []
    with closing(open_game(catalog, player.url)) as game:
        for task in choose_tasks(game.tasks(), tasks, split):
            if obstacle := player.obstacle(task):
                if task["id"] in tasks:
                    raise UsageError(obstacle)
                note(f"Skipped: {obstacle}")
                continue
            first = Trial(
                task_id=task["id"],
                task_version=task["version"],
                environment=task["environment"],
                fingerprint=task.get("fingerprint"),
                split=split,
                seed=seeds[0],
                reward_mode=reward_mode,
                options=read_options(options, catalog, task["id"]),
                offered=task["actions"],
                agent=player.agent,
                agent_settings=player.model.identity() if player.model else {},
            )
            # Only a reset checks the names of domains and kinds.
            if first.options or player.url:
                game.reset(first.reset_arguments())
            else:
                catalog.prepare(first.reset_arguments())
            trials += [first.model_copy(update={"seed": seed}) for seed in seeds]
    if not trials:
        raise UsageError(f"{player.agent} can play none of these tasks.")
    return trials
