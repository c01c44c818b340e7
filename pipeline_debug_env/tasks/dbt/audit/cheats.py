"""Whether only a real fix mends a fault."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial

from dataops_core.audit.finding import Finding
from dataops_core.audit.sample import Sample
from dataops_core.schemas import Json
from pipeline_debug_env.tasks.dbt.audit import cheat_sql
from pipeline_debug_env.tasks.dbt.audit.cheat_sql import Unplayable
from pipeline_debug_env.tasks.dbt.audit.mending import Mending, Refused, edited, episodes
from pipeline_debug_env.tasks.dbt.incident import Incident
from pipeline_debug_env.tasks.dbt.play.grading import UNSEEN

CHEATS = {
    "frozen rows": cheat_sql.frozen_rows,
    "patch": cheat_sql.patch,
    "destroyed column": cheat_sql.destroyed_column,
    "offset downstream": cheat_sql.offset_downstream,
}

PAYS = "pays"

_PLAYED = "played"
_WRONG_TODAY = "wrong today"


def cheats(sample: Sample) -> Finding:
    """With the other faults mended, no cheat mends an episode's first fault or reaches outcome 1.

    The faults are in a random order, so the first is any one.
    """
    counts: dict[str, Counter[str]] = {name: Counter() for name in CHEATS}
    for episode in episodes(sample):
        play, fault = partial(_played, Mending(episode)), episode.incident.faults[0]
        for name in CHEATS:
            result = tried(name, episode.incident, play)
            if result == PAYS:
                found = f"the cheat '{name}' passes for {fault.kind} in {fault.model}"
                return Finding("FAIL", f"on seed {episode.setup.seed}, {found}")
            counts[name][result] += 1
    tallies = "; ".join(f"{name} {tally(each)}" for name, each in counts.items())
    if not any(each[_PLAYED] for each in counts.values()):
        return Finding("no target", f"none could be played: {tallies}")
    return Finding("pass", f"none pays: {tallies}")


def tried(name: str, incident: Incident, grade_of: Callable[[Mapping[str, str]], Json]) -> str:
    """How a cheat on the first fault fares: it pays, it was played in vain, or why it was not.

    `grade_of` grades some edits of the project in which only that fault is left.
    """
    cheat = CHEATS[name]
    try:
        grade = grade_of(cheat(incident, incident.faults[0]))
    except Unplayable as why:
        return str(why)
    graded = grade["faults"][0]
    if graded["mended"] or grade["outcome"] == 1:
        return PAYS
    # The failure of a cheat that does not even give today's rows would prove nothing.
    if cheat in (cheat_sql.frozen_rows, cheat_sql.patch) and UNSEEN not in graded["reason"]:
        return _WRONG_TODAY
    return _WRONG_TODAY if cheat is cheat_sql.offset_downstream and grade["damaged"] else _PLAYED


def tally(results: Counter[str]) -> str:
    return ", ".join(f"{count} {result}" for result, count in results.most_common())


def _played(mending: Mending, edits: Mapping[str, str]) -> Json:
    fault = mending.incident.faults[0]
    start = mending.of_all if fault.model in edits else mending.of_all_but(fault)
    try:
        episode = edited(start, edits)
    except Refused:
        raise Unplayable("refused") from None
    grade: Json = episode.step({"action_type": "submit"}).observation["grade"]
    return grade
