"""What an imported project's seeds plant, and what pays: `python -m benchmarks.dbt_faults PACK`.

`noop` and `oracle` play their actions. A cheat's edits go straight to the grader, which spares
the rebuild after each. `dataops audit` plays them as actions, and takes longer.
"""

import copy
import sys
from collections import Counter
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from dataops_core.agent import Oracle
from dataops_core.audit.sample import played_outcome
from dataops_core.catalog import Catalog
from dataops_core.schemas import Json
from pipeline_debug_env import dbt_task
from pipeline_debug_env.spec import SPEC
from pipeline_debug_env.tasks.dbt.agents import AGENTS
from pipeline_debug_env.tasks.dbt.audit.cheats import CHEATS, PAYS, tally, tried
from pipeline_debug_env.tasks.dbt.incident import Incident
from pipeline_debug_env.tasks.dbt.play.episode import DbtEpisode
from pipeline_debug_env.tasks.dbt.play.grading import grade

LARGEST_SHARE = 0.2


def _grade_with_others_mended(incident: Incident, edits: Mapping[str, str]) -> Json:
    rest = {model: incident.sql(model, incident.faults[:1]) for model in incident.faulty_sql()}
    return grade(incident, {**rest, **edits})


def main(pack: Path, seeds: Annotated[int, typer.Option(min=1)] = 100) -> None:
    catalog = Catalog([SPEC], [dbt_task("measured", pack)])
    noop, oracle = [], []
    kinds: Counter[str] = Counter()
    cheats: dict[str, Counter[str]] = {name: Counter() for name in CHEATS}
    for seed in range(seeds):
        episode = catalog.reset(task_id="dbt:measured", seed=seed)
        assert isinstance(episode, DbtEpisode)
        incident = episode.incident
        kinds.update(fault.kind for fault in incident.faults)
        noop.append(played_outcome(copy.deepcopy(episode), AGENTS["noop"]()))
        oracle.append(played_outcome(episode, Oracle(episode)))
        results = {
            name: tried(name, incident, partial(_grade_with_others_mended, incident))
            for name in CHEATS
        }
        for name, result in results.items():
            cheats[name][result] += 1
        print(f"Seed {seed}: oracle {oracle[-1]:g}, {', '.join(results.values())}", file=sys.stderr)
    ((kind, most),) = kinds.most_common(1)
    share = most / kinds.total()
    print(f"| on {seeds} seeds | result |\n|---|---|")
    print(f"| noop, mean outcome | {fmean(noop):g} |\n| oracle, mean outcome | {fmean(oracle):g} |")
    print(f"| Faults | {kinds.total()} of {len(kinds)} kinds |")
    print(f"| The largest kind | {kind}, {share:.1%} |")
    for name, each in cheats.items():
        print(f"| Cheat: {name} | {tally(each)} |")
    paid = any(each[PAYS] for each in cheats.values())
    sys.exit(int(any(noop) or min(oracle) < 1 or share > LARGEST_SHARE or paid))


if __name__ == "__main__":
    typer.run(main)
