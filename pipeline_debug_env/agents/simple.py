"""The floor: an agent that does nothing, and one that acts at random."""

from dataops_core import seeding
from dataops_core.agent import Script
from dataops_core.schemas import Json
from pipeline_debug_env.agents.actions import act, submit_node


def noop(opening: Json) -> Script:
    """Looks at the output until the budget is gone."""
    while True:
        yield act("inspect_node", opening["current_node"])


def at_random(opening: Json) -> Script:
    """Visits some nodes and submits any. What it sees seeds it, so an episode plays alike again."""
    rng = seeding.stream("random agent", opening["text"])
    nodes = list(opening["graph"])
    for _ in range(rng.randrange(opening["max_actions"])):
        yield act(rng.choice(("inspect_node", "check_schema")), rng.choice(nodes))
    yield from submit_node(opening, rng.choice(nodes))
