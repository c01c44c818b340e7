"""Episodes in which every fault is mended, or every fault but one."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from dataops_core.audit.sample import Sample
from pipeline_debug_env.tasks.dbt.incident import Fault
from pipeline_debug_env.tasks.dbt.play.episode import DbtEpisode

# These checks are about the faults, so the task's budget must not end them.
_BUDGET = 10_000


class Refused(Exception):
    """An episode did not take an edit."""


def episodes(sample: Sample) -> Iterator[DbtEpisode]:
    for episode in sample.episodes():
        assert isinstance(episode, DbtEpisode)
        yield episode


def edited(episode: DbtEpisode, sql: Mapping[str, str]) -> DbtEpisode:
    """A copy of the episode that has played these edits."""
    played = copy.copy(episode)
    played.setup = replace(played.setup, max_actions=_BUDGET, reward_mode="outcome")
    for model, text in sql.items():
        step = played.step({"action_type": "edit_model", "node": model, "sql": text})
        if step.was_invalid:
            result = step.observation["last_action_result"]
            raise Refused(f"on seed {played.setup.seed}, an edit of {model} gave: {result}")
    return played


class Mending:
    def __init__(self, episode: DbtEpisode) -> None:
        self.episode, self.incident = episode, episode.incident

    @cached_property
    def of_all(self) -> DbtEpisode:
        models = self.incident.faulty_sql()
        return edited(self.episode, {model: self.incident.sql(model) for model in models})

    def of_all_but(self, fault: Fault) -> DbtEpisode:
        incident = self.incident
        alone = incident.faulty_sql([fault])
        if not incident.healthy().with_sql(alone).failure(fault.model):
            return edited(self.of_all, alone)
        # SQL that fails cannot be put back in, so the others are mended around it.
        planted = incident.faulty_sql()
        wanted = {model: incident.sql(model, [fault]) for model in planted}
        return edited(self.episode, {m: sql for m, sql in wanted.items() if sql != planted[m]})
