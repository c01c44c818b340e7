"""The two merge tasks."""

from functools import partial

from data_cleaning_env.tasks.factory import dataset_task
from data_cleaning_env.tasks.merge.generator import MergeOptions, generate
from data_cleaning_env.tasks.merge.levels import HARD, SMALL

TASKS = (
    dataset_task(
        id="merge_small",
        name="Merge Small Catalogues",
        difficulty="medium",
        description="Link two or three lists of real things with no shared key, and merge them.",
        max_actions=40,
        generate=partial(generate, SMALL),
        options=MergeOptions,
    ),
    dataset_task(
        id="merge_hard",
        name="Merge Catalogues",
        difficulty="hard",
        description="Merge four lists full of near-twins, local habits and rare slips.",
        max_actions=20,
        generate=partial(generate, HARD),
        options=MergeOptions,
    ),
)
