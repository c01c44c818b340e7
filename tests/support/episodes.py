"""In-process play, for servers' answers to be compared with."""

from dataops_core.agent import play
from dataops_env.catalog import build_catalog

CATALOG = build_catalog()


def as_wire(step):
    return {"observation": step.observation, "reward": step.reward, "done": step.done}


def recorded(agent, catalog=CATALOG, **reset):
    """The reset's answer, and each action of a built-in agent with its answer."""
    setup = catalog.prepare(reset)
    opening = as_wire(catalog.start(setup).opening())
    steps = play(catalog.start(setup), catalog.agent(agent, setup))
    return opening, [(action, as_wire(step)) for action, step in steps]
