"""The floor on a dbt project: an agent that does nothing, and one that acts at random."""

from functools import partial

from dataops_core import seeding
from dataops_core.agent import Script, ScriptedAgent
from dataops_core.schemas import Json

SUBMIT = {"action_type": "submit"}

_RANDOM_STEPS = 6
_SWAPS = (("left join", "inner join"), ("inner join", "left join"), (">=", ">"), ("max(", "min("))


def noop(opening: Json) -> Script:
    yield SUBMIT


def at_random(opening: Json) -> Script:
    """Looks at some nodes, and changes a word in some. What it sees seeds it."""
    rng = seeding.stream("random agent", opening["text"])
    for node in rng.choices(list(opening["graph"]), k=rng.randint(1, _RANDOM_STEPS)):
        seen = yield {"action_type": "inspect_node", "node": node}
        old, new = rng.choice(_SWAPS)
        yield rng.choice(
            [
                {"action_type": "run_query", "sql": f'select count(*) from "{node}"'},
                {"action_type": "search_code", "text": node},
                {"action_type": "run_tests", "node": node},
                {
                    "action_type": "edit_model",
                    "node": node,
                    "sql": (seen["sql"] or "").replace(old, new, 1),
                },
            ]
        )
    yield SUBMIT


AGENTS = {"noop": partial(ScriptedAgent, noop), "random": partial(ScriptedAgent, at_random)}
