"""The heuristic agent's scores on the starter tasks."""

from contextlib import closing

from dataops_core.agent import play
from dataops_core.catalog import Catalog
from dataops_core.schemas import Json
from dataops_core.task import Task


def baseline_tasks(catalog: Catalog) -> list[Task]:
    starters = (task for task in catalog.tasks if task.starter)
    return [task for task in starters if "heuristic" in catalog.family_of(task).agents]


def baseline_scores(catalog: Catalog) -> list[Json]:
    """One entry for each starter task's worked example, as POST /baseline gives them."""
    return [_score(catalog, task.id) for task in baseline_tasks(catalog)]


def _score(catalog: Catalog, task_id: str) -> Json:
    with closing(catalog.reset(task_id=task_id)) as episode:
        *_, (_, last) = play(episode, catalog.agent("heuristic", episode.setup))
    observation = last.observation
    return {
        "task_id": task_id,
        "score": observation["grade"]["score"],
        "outcome": observation["grade"]["outcome"],
        "actions_taken": observation["actions_taken"],
        "last_result": observation["last_action_result"],
    }
