"""Measures a built-in dbt task: python -m scripts.dbt_rates dbt_medium --episodes 100

Each episode goes through all its checks in turn, while the engine still holds its tables.
"""

import json
from collections import Counter, defaultdict
from statistics import fmean

import typer

from dataops_core.audit.sample import Sample, played_outcome
from dataops_core.task import SPLITS
from dataops_env.catalog import build_catalog
from dataops_env.cli.output import note
from dataops_env.evaluation.audit.checks import run_check

CHECKS = ("floor", "witness", "ceiling")


def main(task: str, episodes: int = 100, shortcut_episodes: int = 10) -> None:
    """On each split. The guesser plays every episode, and the slower shortcuts the first few."""
    catalog = build_catalog()
    for split in SPLITS:
        passed, faults, answers, outcomes = Counter(), Counter(), set(), defaultdict(list)
        for index in range(episodes):
            reset = {"task_id": task, "split": split, "index": index}
            sample = Sample(catalog, [catalog.prepare(reset)])
            episode = next(sample.episodes())
            answers.add(json.dumps(episode.solution()))
            faults.update(type(fault).__name__ for fault in episode.incident.faults)
            for check in CHECKS:
                finding = run_check(check, sample)
                passed[check] += finding.verdict == "pass"
                if finding.verdict != "pass":
                    note(f"{split}: {check}: {finding.detail}")
            for name, agent in sample.family.informed_shortcuts.items():
                outcomes[name] += [played_outcome(each, agent(each)) for each in sample.episodes()]
            for name, blind in sample.family.shortcuts.items() if index < shortcut_episodes else ():
                outcomes[name] += sample.outcomes(blind)
        means = {name: round(fmean(each), 3) for name, each in outcomes.items()}
        found = {"split": split, "passed": passed, "answers": len(answers), "faults": faults}
        print(json.dumps(found | means), flush=True)


if __name__ == "__main__":
    typer.run(main)
