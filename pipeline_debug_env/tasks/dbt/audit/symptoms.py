"""Whether an agent can tell, from `run_tests`, that something is still wrong."""

from dataops_core.audit.finding import Finding
from dataops_core.audit.sample import Sample
from pipeline_debug_env.tasks.dbt.audit.mending import Mending, edited, episodes
from pipeline_debug_env.tasks.dbt.play.episode import DbtEpisode


def symptoms(sample: Sample) -> Finding:
    """Each fault still shows when all the others are mended, and nothing shows when all are."""
    count = 0
    for episode in episodes(sample):
        mending, seed = Mending(episode), episode.setup.seed
        if alarm := _alarm(mending.of_all):
            return Finding("FAIL", f"on seed {seed}, with every fault mended, {alarm}")
        for fault in episode.incident.faults:
            count += 1
            if not _alarm(mending.of_all_but(fault)):
                problem = f"{fault.kind} in {fault.model} does not show once the others are mended"
                return Finding("FAIL", f"on seed {seed}, {problem}")
    return Finding("pass", f"each of {count} faults shows alone, and nothing shows with none")


def _alarm(episode: DbtEpisode) -> str | None:
    step = edited(episode, {}).step({"action_type": "run_tests"})
    seen = step.observation
    alarms = [
        *(line for line in seen["text"].split("\n") if " failed to build: " in line),
        *(f"the test {each['name']} fails" for each in seen["tests"] if each["failures"] != 0),
        *(
            f"{each['label']} in {each['model']} does not reconcile"
            for each in seen["figures"]
            if not each["reconciles"]
        ),
    ]
    return next(iter(alarms), None)
