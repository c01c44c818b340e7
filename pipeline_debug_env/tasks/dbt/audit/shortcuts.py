"""Strategies that skip the investigation of a built-in project, and must not pay."""

from functools import partial

from dataops_core import seeding
from dataops_core.agent import Script, ScriptedAgent
from dataops_core.schemas import Json
from pipeline_debug_env.tasks.dbt.agents import SUBMIT
from pipeline_debug_env.tasks.dbt.playbooks.certifying import Unchecked
from pipeline_debug_env.tasks.dbt.playbooks.drawing import draw
from pipeline_debug_env.tasks.dbt.tasks import (
    FAULT_COUNTS,
    HELD_OUT_PROJECTS,
    PROJECTS,
    built_in_pack,
)

# With one fault among a model's few parents, a blind guess at `dbt_small` is often right.
LIMITS = {"dbt_medium": 0.15, "dbt_hard": 0.15}


def revert_recent_changes(opening: Json) -> Script:
    """Undoes every commit to a model behind a figure that is off. The others would only damage."""
    seen = yield {"action_type": "view_history"}
    suspects = _suspects(opening)
    for commit in seen["history"]["commits"]:
        for hunk in commit["diff"].split("\n@@") if commit["model"] in suspects else ():
            lines = hunk.split("\n")[1:]
            old, new = ("\n".join(x[1:] for x in lines if not x.startswith(sign)) for sign in "-+")
            yield {"action_type": "edit_model", "node": commit["model"], "old": old, "new": new}
    yield SUBMIT


def copy_another_seed(opening: Json) -> Script:
    """Knows the project from another episode, and puts back the models behind the figures."""
    packs = map(built_in_pack, PROJECTS + HELD_OUT_PROJECTS)
    pack = next(each for each in packs if each.nodes.keys() == opening["graph"].keys())
    rng = seeding.stream("another seed", opening["text"])
    other = draw(pack, rng, FAULT_COUNTS["dbt_medium"], Unchecked)
    suspects = _suspects(opening)
    for model in pack.sql:
        if model in suspects and model in other.right:
            yield {
                "action_type": "edit_model",
                "node": model,
                "sql": other.sql(model, other.faults),
            }
    yield SUBMIT


def _suspects(opening: Json) -> set[str]:
    queue = [figure["model"] for figure in opening["figures"] if not figure["reconciles"]]
    for name in queue:
        queue += [parent for parent in opening["graph"][name] if parent not in queue]
    return set(queue)


SHORTCUTS = {
    script.__name__: partial(ScriptedAgent, script)
    for script in (revert_recent_changes, copy_another_seed)
}
