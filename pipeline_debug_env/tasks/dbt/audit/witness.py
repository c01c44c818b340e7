"""Whether a few public actions show each fault, and rule out its rivals."""

from collections.abc import Iterator
from dataclasses import replace

from dataops_core.audit.finding import Finding
from dataops_core.audit.sample import Sample
from dataops_core.errors import shown
from dataops_core.schemas import Json
from pipeline_debug_env.tasks.dbt.audit.mending import episodes
from pipeline_debug_env.tasks.dbt.incident import Evidence
from pipeline_debug_env.tasks.dbt.play.episode import DbtEpisode


def witness(sample: Sample) -> Finding:
    """Each episode's witness holds, and leaves room in the budget for the fixes."""
    longest = 0
    for episode in episodes(sample):
        if not episode.incident.documents:
            return Finding("no target", "its project has no handbook")
        if problem := next(_problems(episode, episode.incident.witness()), None):
            return Finding("FAIL", f"on seed {episode.setup.seed}, {problem}")
        longest = max(longest, episode.actions_taken)
    return Finding("pass", f"all {len(sample.setups)} hold, in {longest} actions at most")


def _problems(episode: DbtEpisode, evidence: list[Evidence]) -> Iterator[str]:
    incident = episode.incident
    actions: list[Json] = []
    for each in evidence:
        if each.action not in actions:
            actions.append(each.action)
    for fault in incident.faults:
        own = replace(incident, faults=(fault,)).witness()
        if not any(each.action in actions and any(each.shows + each.rules_out) for each in own):
            yield f"{fault.kind} in {fault.model} has no evidence"
    needed, budget = len(actions) + len(episode.solution()), episode.setup.max_actions
    if needed > budget:
        yield f"the witness and the fixes take {needed} actions, and the budget is {budget}"
    for action in actions:
        step = episode.step(action)
        text, call = step.observation["text"] + "\n", " ".join(map(str, action.values()))[:100]
        if step.was_invalid:
            yield f"{call} gave: {step.observation['last_action_result']}"
        for each in (each for each in evidence if each.action == action):
            yield from (f"{call} does not show {shown(x)}" for x in each.shows if x not in text)
            yield from (f"{call} does not rule out {shown(x)}" for x in each.rules_out if x in text)
