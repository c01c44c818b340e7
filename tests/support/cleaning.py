"""Cleaning episodes for tests: of the built-in tasks, and of tables written by hand."""

from dataclasses import replace

from data_cleaning_env.records.instance import CellError, Instance
from data_cleaning_env.spec import SPEC
from data_cleaning_env.tasks.factory import BudgetOptions, cleaning_task
from dataops_core.agent import play
from dataops_core.catalog import Catalog

CATALOG = Catalog([SPEC])
EASY, MEDIUM, HARD = STARTERS = tuple(task.id for task in SPEC.tasks if task.starter)

# Records 1, 3 and 5 are one person.
SMALL = Instance(
    columns=("name", "city"),
    rows=[["ann", "Pune"], ["bob", "Goa"], ["ANN", "Pune"], ["cy", "Agar"], ["A.", ""]],
    errors={
        (0, 0): CellError("Ann", "case"),
        (1, 0): CellError("Bob", "case"),
        (3, 0): CellError("Cy", "case"),
        (3, 1): CellError("Agra", "typo"),
    },
    description="Mend it.",
    duplicates=[(0, 2, 4)],
)


def episode_of(instance=SMALL, **reset):
    """With every action and every reward mode on offer."""
    task = cleaning_task(
        id="test",
        name="Test",
        difficulty="easy",
        description="A test.",
        max_actions=100,
        generate=lambda setup: instance,
        options=BudgetOptions,
    )
    return reset_task(replace(task, reward_modes=(*task.reward_modes, "classic")), **reset)


def reset_task(task, **reset):
    return Catalog([SPEC], [task]).reset(task_id=task.id, **{"seed": 0, **reset})


def rewards(episode, *actions):
    return [episode.step(action).reward for action in actions]


def graded(episode, *actions):
    rewards(episode, *actions, {"action_type": "submit"})
    return episode.grade


def played(agent, episode):
    """The observation after each of the agent's actions."""
    return [step.observation for _, step in play(episode, agent)]
