"""The starters as tasks."""

from functools import partial

from dataops_core.task import Setup, Task
from pipeline_debug_env.play.actions import STARTER_ACTIONS
from pipeline_debug_env.play.episode import PipelineEpisode
from pipeline_debug_env.tasks.starters.orders import ORDERS
from pipeline_debug_env.tasks.starters.payroll import PAYROLL
from pipeline_debug_env.tasks.starters.stores import STORES

STARTERS = {"task_1": PAYROLL, "task_2": ORDERS, "task_3": STORES}


def _start(setup: Setup) -> PipelineEpisode:
    return STARTERS[setup.task_id].start(setup)


_task = partial(
    Task,
    environment="pipeline_debug",
    version=1,
    max_actions=20,
    actions=STARTER_ACTIONS,
    reward_modes=("classic", "outcome"),
    start=_start,
    starter=True,
)

TASKS = (
    _task(
        id="task_1",
        name="Linear pipeline",
        difficulty="easy",
        description="Find what spoiled a payroll report, in a line of three nodes.",
    ),
    _task(
        id="task_2",
        name="Branching pipeline",
        difficulty="medium",
        description="Find what spoiled a revenue report, among seven nodes on two paths.",
    ),
    _task(
        id="task_3",
        name="Branching pipeline with a decoy",
        difficulty="hard",
        description="Find what spoiled a sales report, among nine nodes on two paths. "
        "One error in the log may have nothing to do with it.",
    ),
)
