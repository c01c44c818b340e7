"""What seeds draw from the built-in playbooks. Nothing is built here, so many can be drawn."""

from collections import Counter
from functools import cache

import pytest

from dataops_core import seeding
from pipeline_debug_env.tasks.dbt.playbooks.certifying import Unchecked
from pipeline_debug_env.tasks.dbt.playbooks.drawing import draw
from pipeline_debug_env.tasks.dbt.playbooks.faults import BadEdit, UnhandledChange, WrongRule
from pipeline_debug_env.tasks.dbt.tasks import (
    FAULT_COUNTS,
    HELD_OUT_PROJECTS,
    PROJECTS,
    built_in_pack,
)

pytestmark = pytest.mark.parametrize("project", PROJECTS + HELD_OUT_PROJECTS)


@cache
def incidents(project, task_id="dbt_medium", count=20):
    rng = seeding.stream("test drawing", project, task_id)
    return [
        draw(built_in_pack(project), rng, FAULT_COUNTS[task_id], Unchecked) for _ in range(count)
    ]


def test_nearly_every_fault_reads_right_and_some_are_in_the_data(project):
    for incident in incidents(project):
        kinds = Counter(map(type, incident.faults))
        assert kinds.total() == FAULT_COUNTS["dbt_medium"]
        assert kinds[BadEdit] <= 1 <= kinds[UnhandledChange]


def test_a_hard_incident_has_three_faults_that_need_a_query(project):
    for incident in incidents(project, "dbt_hard", 8):
        changes = incident.pack.project.playbook.changes
        unhandled = [each for each in incident.faults if isinstance(each, UnhandledChange)]
        assert sum(changes[each.change].needs_query for each in unhandled) >= 3


def test_one_seeds_right_sql_is_anothers_fault(project):
    right = {(m, x) for each in incidents(project) for m, xs in each.right.items() for x in xs}
    wrong = [
        (fault.model, fault.splices[0])
        for each in incidents(project)
        for fault in each.faults
        if isinstance(fault, WrongRule)
    ]
    assert sum(each in right for each in wrong) > 0.8 * len(wrong)


def test_seeds_differ_in_slice_rules_wording_and_answer(project):
    drawn = incidents(project)
    assert len({str(each.loads[0].steps[0]) for each in drawn}) > 5
    assert len({each.introduction for each in drawn}) > 10
    assert len({str(each.documents) for each in drawn}) == len(drawn)
    assert len({str([each.sql(m) for m in each.faulty_sql()]) for each in drawn}) == len(drawn)


def test_the_handbook_is_filled_in_with_the_rules_in_force(project):
    for incident in incidents(project):
        handbook = "\n".join(incident.documents.values())
        for rule, (_, words) in incident.business.in_force.items():
            assert words in handbook
            assert f"${rule}" not in handbook


def test_the_notices_do_not_say_which_changes_happened(project):
    assert len({frozenset(each.business.notices) for each in incidents(project)}) == 1


def test_the_history_ends_at_todays_sql_and_is_mostly_innocent(project):
    commits = innocent = 0
    for incident in incidents(project):
        sql = {model: incident.sql(model, incident.faults) for model in incident.pack.sql}
        for commit in incident.history:
            for hunk in commit.diff.split("\n@@"):
                lines = hunk.split("\n")[1:]
                new, old = ("\n".join(x[1:] for x in lines if x[0] != sign) for sign in "-+")
                assert new in sql[commit.model]
                sql[commit.model] = sql[commit.model].replace(new, old, 1)
            commits += 1
            innocent += commit.model not in incident.faulty_sql()
    assert innocent > commits / 2
