"""Playing episodes of pipeline debugging in tests."""

from dataops_core.agent import play
from dataops_core.catalog import Catalog
from dataops_core.sharing import share
from pipeline_debug_env.play.investigation import Case, Investigation
from pipeline_debug_env.spec import SPEC

CATALOG = Catalog([SPEC])
STARTERS = ("task_1", "task_2", "task_3")


def step(episode, action_type, node=None, sql=None):
    return episode.step({"action_type": action_type, "node": node, "sql": sql})


def finish(episode, agent_name):
    """The steps of a built-in agent's play."""
    agent = CATALOG.agent(agent_name, episode.setup)
    return [answer for _, answer in play(episode, agent)]


def outcome(agent_name, task_id, **reset):
    episode = CATALOG.reset(task_id=task_id, **reset)
    finish(episode, agent_name)
    return episode.grade["outcome"]


def investigation(setup, incident, snapshot, histories, repair=None):
    case = Case(incident, snapshot, histories.copy, repair)
    return Investigation(setup, share(setup, lambda _: case))
