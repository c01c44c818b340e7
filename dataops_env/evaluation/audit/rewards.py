"""Whether a task pays for real work and for nothing else."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean

from dataops_core.agent import Oracle, Script, ScriptedAgent
from dataops_core.audit.finding import Finding, Verdict
from dataops_core.audit.sample import Sample, played_outcome
from dataops_core.audit.weakness import KnownWeakness
from dataops_core.family import threshold_of
from dataops_core.schemas import Json
from dataops_env.evaluation.logs.summary import interval


def floor(sample: Sample) -> Finding:
    """Doing nothing earns exactly 0."""
    noop = sample.family.agents.get("noop", partial(ScriptedAgent, _idle))
    return _always(0, "noop", sample.outcomes(noop), sample)


def ceiling(sample: Sample) -> Finding:
    """The truth, played within the budget, earns exactly 1."""
    outcomes = [played_outcome(episode, Oracle(episode)) for episode in sample.episodes()]
    return _always(1, "oracle", outcomes, sample)


def solver(sample: Sample) -> Finding:
    """The task can be solved from what an agent sees."""
    if "solver" not in sample.family.agents:
        return Finding("no target", "it has no solver")
    outcomes = sample.outcomes(sample.family.agents["solver"])
    target = threshold_of(sample.family.solver_target, sample.task.id)
    detail = f"solver has {_described(outcomes)}"
    if target is None:
        return Finding("no target", detail)
    verdict = _verdict(fmean(outcomes) >= target, interval(outcomes)[1] >= target)
    return Finding(verdict, f"{detail}; the target is {target}")


def shortcuts(sample: Sample) -> Finding:
    """No blind strategy pays."""
    results = shortcut_outcomes(sample)
    if not results:
        return Finding("no target", "it has no shortcuts")
    best = max(results, key=lambda name: fmean(results[name]))
    limit = threshold_of(sample.family.shortcut_limit, sample.task.id)
    detail = f"the best of {len(results)}, {best}, has {_described(results[best])}"
    if limit is None:
        return Finding("no target", detail)
    lowest = max(interval(outcomes)[0] for outcomes in results.values())
    verdict = _verdict(fmean(results[best]) <= limit, lowest <= limit)
    return Finding(verdict, f"{detail}; the limit is {limit}")


def shortcut_outcomes(sample: Sample) -> dict[str, list[float]]:
    results = {name: sample.outcomes(agent) for name, agent in sample.family.shortcuts.items()}
    for name, agent in sample.family.informed_shortcuts.items():
        results[name] = [played_outcome(each, agent(each)) for each in sample.episodes()]
    return results


def weakness(known: KnownWeakness, sample: Sample) -> Finding:
    """A shortcut that is known to pay earns no more than its task version states."""
    outcomes, task = sample.outcomes(known.agent), sample.task
    detail = f"it has {_described(outcomes)}"
    ceiling = known.ceilings.get(task.versioned_id)
    limit = threshold_of(sample.family.shortcut_limit, task.id) if ceiling is None else ceiling
    if limit is None:
        return Finding("no target", detail)
    if sample.setups[0].options.model_fields_set:
        return Finding("no target", f"{detail}; its ceiling is for the default options")
    verdict = _verdict(fmean(outcomes) <= limit, interval(outcomes)[0] <= limit)
    if ceiling is None:
        return Finding(verdict, f"{detail}; the limit is {limit}")
    detail += f"; a known weakness of {task.versioned_id}, with the ceiling {ceiling}"
    return Finding("known" if verdict == "pass" else verdict, detail)


def _idle(observation: Json) -> Script:
    """For a family with no `noop`: lets the budget run out."""
    while True:
        yield {}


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
