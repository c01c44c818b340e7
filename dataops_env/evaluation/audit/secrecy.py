"""Whether anything shows, before an episode's end, that the agent should have to work out."""

import dataclasses
import json
from collections.abc import Iterator
from contextlib import closing

from dataops_core import seeding
from dataops_core.audit.finding import Finding
from dataops_core.audit.sample import Sample, run_script
from dataops_core.audit.search import SearchableText, leaves, tokens
from dataops_core.episode import Episode
from dataops_core.schemas import Json
from dataops_core.task import Setup
from dataops_env.evaluation.audit.solution_leaks import SolutionWatch, is_long

# As long as a seed that the server draws, so that it is in no text by chance.
_LONG_SEED = 2**52
_SECRET_FIELDS = (
    *("grade", "seed", "root_cause", "fault_type"),
    # Only `classic` shows these.
    *("total_issues", "issues_fixed", "current_score"),
)
# An answer that stands in one place in this many episodes is not there by chance.
_EPISODES_COMPARED = 10
_MIN_DIFFERENT_ANSWERS = 3
_CONTEXT_TOKENS = 2
# For a hint that shows only as the budget runs out.
_IDLE_STEPS = 100


def secrecy(sample: Sample) -> Finding:
    """Before the end, nothing shows the solution, the truth, the grade, progress or the seed."""
    rng = seeding.stream("secrecy", sample.setups[0].seed)
    setups = [
        dataclasses.replace(sample.setups[0], seed=_LONG_SEED + rng.getrandbits(52))
        for _ in range(_EPISODES_COMPARED)
    ]
    first = setups[0]
    scripts = sample.scripts(first)
    scripts.append(_inspections(first, solution=scripts[-1]))
    for setup, script in [*sample.plays, *((first, script) for script in scripts)]:
        if leak := _first_leak(sample.catalog.start(setup), script):
            return Finding("FAIL", f"on seed {setup.seed}, {leak} shows before the end")
    if place := _place_of_answers(sample, setups):
        return Finding("FAIL", f"in {len(setups)} episodes, the answer is always {place}")
    return Finding("pass", "nothing shows before the end")


def _inspections(setup: Setup, solution: list[Json]) -> list[Json]:
    """Each action that the solution does not use, aimed at its node or column, then idling."""
    used = {action["action_type"] for action in solution}
    known = {k: v for action in reversed(solution) for k, v in action.items() if not is_long(v)}
    script = []
    for name, action in setup.actions.items():
        required = [each.name for each in action.arguments if each.required]
        if name not in used and known.keys() >= set(required):
            script.append({"action_type": name, **{key: known[key] for key in required}})
    return [*script, *[{}] * _IDLE_STEPS]


def _first_leak(episode: Episode, script: list[Json]) -> str | None:
    with closing(episode):
        return next(_leaks(episode, script), None)


def _leaks(episode: Episode, script: list[Json]) -> Iterator[str]:
    watch = SolutionWatch(episode)
    seen = []
    for action, step in zip([{}, *script], run_script(episode, script), strict=False):
        if step.done:
            break
        if step.reward:
            yield "a reward"
        shown = [step.observation, episode.state()]
        yield from (name for name in _SECRET_FIELDS for each in shown if each.get(name) is not None)
        yield from watch.leaks(action, shown)
        seen += shown
    everything = json.dumps(seen)
    if (episode.setup.seed or 0) >= _LONG_SEED and str(episode.setup.seed) in everything:
        yield "the seed"
    explanation = (episode.grade or {}).get("explanation")
    if explanation and explanation in SearchableText([everything]):
        yield "the explanation"


def _place_of_answers(sample: Sample, setups: list[Setup]) -> str | None:
    """A short answer, such as a node's name, is in plain sight. It leaks by its fixed place."""
    answers, common = set(), None
    for setup in setups:
        with closing(sample.catalog.start(setup)) as episode:
            values = [
                text
                for action in episode.solution()
                for key, value in action.items()
                if key != "action_type" and not is_long(value)
                for _, text in leaves(value)
            ]
            shown = {"observation": episode.opening().observation, "state": episode.state()}
            # Beside other arguments, a name can be a given of the task, unless it is the cause.
            if len(episode.solution()[0]) > 2 and not _grades_as_cause(episode, values):
                return None
        if len(values) != 1:
            return None
        places = _places(values[0], shown)
        common = places if common is None else common & places
        if not common:
            return None
        answers.add(values[0])
    return min(common) if common and len(answers) >= _MIN_DIFFERENT_ANSWERS else None


def _grades_as_cause(episode: Episode, values: list[str]) -> bool:
    if len(values) != 1:
        return False
    for action in episode.solution():
        episode.step(action)
    return (episode.grade or {}).get("root_cause") == values[0]


def _places(answer: str, shown: Json) -> set[str]:
    """Each field and the words in it that the answer follows, and that nothing else follows."""
    wanted = tokens(answer)
    is_answer: dict[str, bool] = {}
    for path, text in leaves(shown):
        words = tokens(text)
        for at in range(len(words)):
            before = " ".join(words[max(0, at - _CONTEXT_TOKENS) : at])
            place = f'after "{before}" in {path[1:]}' if before else f"in {path[1:]}"
            is_answer[place] = is_answer.get(place, True) and words[at : at + len(wanted)] == wanted
        if words[-len(wanted) :] == wanted:
            is_answer[f"at the end of {path[1:]}"] = True
    return {place for place, found in is_answer.items() if found}
