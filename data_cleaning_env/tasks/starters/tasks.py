"""The starter tasks, easy first."""

from dataclasses import replace
from functools import partial

from data_cleaning_env.play.actions import STARTER_ACTIONS
from data_cleaning_env.tasks.factory import cleaning_task
from data_cleaning_env.tasks.starters.generator import generate
from data_cleaning_env.tasks.starters.people import COLUMNS
from data_cleaning_env.tasks.starters.recipes import RECIPES, StarterRecipe
from dataops_core.task import Task


def _starter_task(recipe: StarterRecipe) -> Task:
    task = cleaning_task(
        id=recipe.id,
        name=recipe.name,
        difficulty=recipe.difficulty,
        description=recipe.description,
        max_actions=recipe.max_actions,
        generate=partial(generate, recipe),
    )
    return replace(
        task,
        actions=STARTER_ACTIONS,
        reward_modes=("classic", *task.reward_modes),
        starter=True,
        fields=("id", *COLUMNS),
    )


STARTER_TASKS = tuple(map(_starter_task, RECIPES))
