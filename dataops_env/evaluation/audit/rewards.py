"""Whether a task pays for real work and for nothing else."""

from collections.abc import Sequence
from statistics import fmean

from dataops_core.agent import Agent, AgentFactory, Oracle, play
from dataops_core.episode import Episode
from dataops_core.task import Task
from dataops_env.evaluation.audit.finding import Finding, Verdict
from dataops_env.evaluation.audit.sample import Sample
from dataops_env.evaluation.logs.summary import interval

_SOLVER_TARGETS = {"pipeline_large": 0.90, "pipeline_repair": 0.80}
# Among the few nodes of the other pipelines, a blind guess is often right by chance.
_PIPELINE_SHORTCUT_LIMITS = {
    "pipeline_medium": 0.25,
    "pipeline_large": 0.25,
    "pipeline_repair": 0.25,
}


def solver_target(task: Task) -> float | None:
    """None for a user's table: nothing says that its errors can be recovered."""
    if task.fingerprint:
        return None
    return 0.98 if task.starter else _SOLVER_TARGETS.get(task.id, 0.95)


def shortcut_limit(task: Task) -> float | None:
    return 0.02 if task.environment == "data_cleaning" else _PIPELINE_SHORTCUT_LIMITS.get(task.id)


def floor(sample: Sample) -> Finding:
    """Doing nothing earns exactly 0."""
    return _always(0, "noop", _outcomes(sample, sample.spec.agents["noop"]), sample)


def ceiling(sample: Sample) -> Finding:
    """The truth, played within the budget, earns exactly 1."""
    outcomes = [_outcome(episode, Oracle(episode)) for episode in sample.episodes()]
    return _always(1, "oracle", outcomes, sample)


def solver(sample: Sample) -> Finding:
    """The task can be solved from what an agent sees."""
    outcomes = _outcomes(sample, sample.spec.agents["solver"])
    target, detail = solver_target(sample.task), f"solver has {_described(outcomes)}"
    if target is None:
        return Finding("no target", detail)
    verdict = _verdict(fmean(outcomes) >= target, interval(outcomes)[1] >= target)
    return Finding(verdict, f"{detail}; the target is {target}")


def shortcuts(sample: Sample) -> Finding:
    """No blind strategy pays."""
    results = {name: _outcomes(sample, agent) for name, agent in sample.spec.shortcuts.items()}
    best = max(results, key=lambda name: fmean(results[name]))
    limit = shortcut_limit(sample.task)
    detail = f"the best of {len(results)}, {best}, has {_described(results[best])}"
    if limit is None:
        return Finding("no target", detail)
    lowest = max(interval(outcomes)[0] for outcomes in results.values())
    verdict = _verdict(fmean(results[best]) <= limit, lowest <= limit)
    return Finding(verdict, f"{detail}; the limit is {limit}")


def _outcomes(sample: Sample, agent: AgentFactory) -> list[float]:
    return [_outcome(episode, agent()) for episode in sample.episodes()]


def _outcome(episode: Episode, agent: Agent) -> float:
    *_, (_, last) = play(episode, agent)
    return float(last.observation["grade"]["outcome"])


def _always(expected: int, agent: str, outcomes: Sequence[float], sample: Sample) -> Finding:
    for setup, outcome in zip(sample.setups, outcomes, strict=True):
        if outcome != expected:
            return Finding("FAIL", f"{agent} has {outcome} on seed {setup.seed}, not {expected}")
    return Finding("pass", f"{agent} has {expected} in all {len(outcomes)} episodes")


def _verdict(mean_is_good: bool, may_be_good: bool) -> Verdict:
    if mean_is_good:
        return "pass"
    return "unclear" if may_be_good else "FAIL"


def _described(outcomes: Sequence[float]) -> str:
    low, high = interval(outcomes)
    return f"{fmean(outcomes):.3f} ({low:.2f} to {high:.2f})"
