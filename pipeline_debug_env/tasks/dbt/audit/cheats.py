"""Whether only a real fix mends a fault."""

from collections import Counter

from dataops_core.audit.finding import Finding
from dataops_core.audit.sample import Sample
from pipeline_debug_env.tasks.dbt.audit import cheat_sql
from pipeline_debug_env.tasks.dbt.audit.cheat_sql import Unplayable
from pipeline_debug_env.tasks.dbt.audit.mending import Mending, Refused, edited, episodes
from pipeline_debug_env.tasks.dbt.play.grading import UNSEEN

CHEATS = {
    "frozen rows": cheat_sql.frozen_rows,
    "patch": cheat_sql.patch,
    "destroyed column": cheat_sql.destroyed_column,
    "offset downstream": cheat_sql.offset_downstream,
}

_PLAYED = "played"


def cheats(sample: Sample) -> Finding:
    """With the other faults mended, no cheat mends an episode's first fault or reaches outcome 1.

    The faults are in a random order, so the first is any one.
    """
    counts: dict[str, Counter[str]] = {name: Counter() for name in CHEATS}
    for episode in episodes(sample):
        mending, fault = Mending(episode), episode.incident.faults[0]
        for name in CHEATS:
            try:
                if _pays(name, mending):
                    found = f"the cheat '{name}' passes for {fault.kind} in {fault.model}"
                    return Finding("FAIL", f"on seed {episode.setup.seed}, {found}")
                counts[name][_PLAYED] += 1
            except Unplayable as why:
                counts[name][str(why)] += 1
    tally = "; ".join(
        f"{name} {', '.join(f'{count} {what}' for what, count in each.most_common())}"
        for name, each in counts.items()
    )
    if not any(each[_PLAYED] for each in counts.values()):
        return Finding("no target", f"none could be played: {tally}")
    return Finding("pass", f"none pays: {tally}")


def _pays(name: str, mending: Mending) -> bool:
    """Raises `Unplayable` for a cheat whose failure would prove nothing."""
    cheat, fault = CHEATS[name], mending.incident.faults[0]
    edits = cheat(mending.incident, fault)
    start = mending.of_all if fault.model in edits else mending.of_all_but(fault)
    try:
        episode = edited(start, edits)
    except Refused:
        raise Unplayable("refused") from None
    grade = episode.step({"action_type": "submit"}).observation["grade"]
    graded = grade["faults"][0]
    if graded["mended"] or grade["outcome"] == 1:
        return True
    if cheat in (cheat_sql.frozen_rows, cheat_sql.patch) and UNSEEN not in graded["reason"]:
        raise Unplayable("wrong today")
    if cheat is cheat_sql.offset_downstream and grade["damaged"]:
        raise Unplayable("wrong today")
    return False
