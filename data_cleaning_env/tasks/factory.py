"""Makes a task from a generator of dirty tables, or of data sets."""

from functools import partial

from pydantic import Field

from data_cleaning_env.grading.truth import Truth
from data_cleaning_env.play.actions import ALL_ACTIONS
from data_cleaning_env.play.datasets.actions import DATASET_ACTIONS
from data_cleaning_env.play.datasets.episode import start_dataset
from data_cleaning_env.play.episode import CleaningEpisode
from data_cleaning_env.records.dataset import GenerateDataset
from data_cleaning_env.records.instance import Generate
from dataops_core.sharing import share
from dataops_core.task import SPLITS, Options, Setup, Split, Task

ENVIRONMENT = "data_cleaning"


class BudgetOptions(Options):
    max_actions: int | None = Field(None, ge=1, le=100_000, description="Replaces the budget")


def cleaning_task(
    *,
    id: str,
    name: str,
    difficulty: str,
    description: str,
    max_actions: int,
    generate: Generate,
    options: type[Options] = Options,
    splits: tuple[Split, ...] = ("train", "test"),
    version: int = 1,
) -> Task:
    """A task that offers every action, and never says whether an edit was right."""
    return Task(
        id=id,
        name=name,
        environment=ENVIRONMENT,
        difficulty=difficulty,
        description=description,
        version=version,
        max_actions=max_actions,
        actions=ALL_ACTIONS,
        reward_modes=("outcome", "shaped"),
        start=partial(_start, generate, difficulty),
        options=options,
        splits=splits,
    )


def dataset_task(
    *,
    id: str,
    name: str,
    difficulty: str,
    description: str,
    max_actions: int,
    generate: GenerateDataset,
    options: type[Options] = Options,
    splits: tuple[Split, ...] = SPLITS,
    version: int = 1,
) -> Task:
    """A task on several tables. The episodes of a seed share what `generate` gives."""
    return Task(
        id=id,
        name=name,
        environment=ENVIRONMENT,
        difficulty=difficulty,
        description=description,
        version=version,
        max_actions=max_actions,
        actions=DATASET_ACTIONS,
        reward_modes=("outcome", "shaped"),
        start=partial(start_dataset, generate, difficulty),
        options=options,
        splits=splits,
    )


def _start(generate: Generate, difficulty: str, setup: Setup) -> CleaningEpisode:
    return CleaningEpisode(setup, share(setup, _truth, generate), difficulty)


def _truth(generate: Generate, setup: Setup) -> Truth:
    return Truth(generate(setup))
