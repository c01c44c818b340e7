"""The playground's long work. It runs in worker processes, a short piece at a time."""

import time
from contextlib import closing
from dataclasses import replace
from statistics import fmean

from dataops_core.agent import Agent, play
from dataops_core.audit.sample import played_outcome
from dataops_core.catalog import Catalog
from dataops_core.episode import Episode
from dataops_core.schemas import Json
from dataops_core.task import Setup, Task
from dataops_env.catalog import build_catalog
from dataops_env.evaluation.logs.summary import interval
from dataops_env.learning import Learner, Policy

TRAINING_EPISODES = 600
_BATCHES_A_ROUND = 2
_PIECE_SECONDS = 0.25


def catalog_of(task: Task) -> Catalog:
    """A catalog of this one task, which may be an upload or a table from the command line."""
    return Catalog([replace(build_catalog().specs[task.environment], tasks=(task,))])


def agent_actions(task: Task, setup: Setup, agent: str) -> list[Json]:
    episode, player = _episode_and_agent(task, setup, agent)
    with closing(episode):
        return [action for action, _ in play(episode, player)]


def more_outcomes(task: Task, agent: str, episodes: int, outcomes: list[float]) -> Json:
    """Go on from the seeds already played, for a moment or to the last one."""
    catalog, deadline = catalog_of(task), time.monotonic() + _PIECE_SECONDS
    while True:
        setup = catalog.prepare({"seed": len(outcomes), "reward_mode": "outcome"})
        outcomes.append(played_outcome(*_episode_and_agent(task, setup, agent)))
        if len(outcomes) >= episodes or time.monotonic() > deadline:
            return {"outcomes": outcomes, "mean": fmean(outcomes), "interval": interval(outcomes)}


def references(learner: Learner) -> Json:
    return {agent: learner.reference(agent) for agent in ("random", "heuristic")}


def training_round(learner: Learner, policy: Policy | None) -> Json:
    """With no policy, this measures an untrained one."""
    policy = Policy() if policy is None else learner.train(policy, _BATCHES_A_ROUND)
    return {
        "policy": policy.model_dump(),
        "outcome": learner.evaluate(policy),
        "favourites": policy.favourites(),
    }


def _episode_and_agent(task: Task, setup: Setup, agent: str) -> tuple[Episode, Agent]:
    player = catalog_of(task).agent(agent, setup)
    return task.start(setup), player
