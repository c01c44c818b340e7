"""Incidents: the root explains the symptom, decoys do not, and nothing else marks the root."""

import re
from collections import Counter

import pytest

from pipeline_debug_env.dag.runner import Run
from pipeline_debug_env.grading.judge import same_rows
from pipeline_debug_env.tasks.warehouse.incidents import decoys
from pipeline_debug_env.tasks.warehouse.incidents.breach import ModelBreach, commit
from pipeline_debug_env.tasks.warehouse.incidents.scenario import healthy_pipeline
from tests.pipeline_debug_env.tasks.warehouse.scenarios import breaches_seen, scenario, tonight


def sample(count=80):
    return [scenario(seed=seed) for seed in range(count)]


def report_with(staged, breaches):
    with Run(healthy_pipeline(staged.warehouse), staged.sources) as run:
        commit(run, staged.sources, breaches)
        return None if run.errors else run.table(run.pipeline.output)


def test_undoing_the_root_clears_the_symptom_and_undoing_a_decoy_does_not():
    for staged in sample(12):
        right = report_with(staged, [])
        assert same_rows(right, report_with(staged, staged.harmless))
        for undone in (None, *staged.harmless):
            others = [each for each in staged.harmless if each is not undone]
            assert not same_rows(right, report_with(staged, [staged.root, *others]))


def test_the_log_is_what_the_run_gave():
    loud = 0
    for staged in sample():
        log = staged.incident.error_log
        with tonight(staged) as run:
            loud += bool(run.errors)
            for name, error in run.errors.items():
                assert f"ERROR in model `{name}`: {error}" in log
            gaps = re.findall(r"^  (.+): reported (-?[\d.]+),", log, re.MULTILINE)
            for key, reported in gaps:
                where = " and ".join(re.sub(r"=(.+)", r" = '\1'", each) for each in key.split())
                sql = f"select total({staged.warehouse.figure}) from {run.pipeline.output}"
                assert run.query(f"{sql} where {where}") == [
                    (pytest.approx(float(reported), abs=0.006),)
                ]
            assert run.errors or "Reconciliation failed" in log
    assert 0 < loud < len(sample()) / 2


def test_decoys_in_the_rows_are_real_and_leave_the_roots_inputs_alone():
    kinds = Counter()
    for staged in sample(20):
        pipeline = staged.incident.pipeline
        with tonight(staged) as run:
            seen = breaches_seen(run)
            assert all(each.node in seen for each in staged.harmless if run.built(each.node))
        assert not set(pipeline[staged.root.node].parents) & set(seen)
        kinds.update(each.kind for each in staged.harmless)
    assert set(kinds) == {decoys.SIDE_FAULT, decoys.REMOVED_DUPLICATES}


def test_old_failures_fail_without_any_fault():
    for staged in sample(10):
        old = [test for node in staged.incident.pipeline for test in node.tests if test.note]
        with Run(healthy_pipeline(staged.warehouse), staged.sources) as run:
            assert old
            assert all(run.failures(test) for test in old)


def test_only_some_nodes_have_tests():
    tested = [bool(node.tests) for staged in sample() for node in staged.incident.pipeline]
    assert 0.2 < sum(tested) / len(tested) < 0.6


def test_the_fault_changes_no_name_edge_contract_or_declared_column():
    def shown(pipeline):
        return [(n.name, n.parents, n.contract, n.columns, n.enforced) for n in pipeline]

    for staged in sample():
        assert shown(staged.incident.pipeline) == shown(healthy_pipeline(staged.warehouse))


def test_faulty_sql_has_no_keyword_or_operator_that_is_rare_in_healthy_sql():
    def constructs(sql):
        return set(re.findall(r"\b[a-z_]+\(|\b(?:inner|left|not in|desc)\b|[<>]=?|/ [\d.]+", sql))

    faulty, healthy = Counter(), Counter()
    for staged in sample():
        for node in staged.incident.pipeline:
            (faulty if node.name == staged.root.node else healthy).update(
                constructs(node.sql or "")
            )
    assert faulty
    assert all(healthy[construct] >= 3 * count for construct, count in faulty.items())


def test_roots_lie_in_each_layer_about_as_often_as_nodes_do():
    def layer(name):
        return name.partition("_")[0]

    roots = Counter(layer(staged.root.node) for staged in sample())
    nodes = Counter(layer(name) for staged in sample() for name in staged.warehouse.specs)
    assert roots["rpt"] == 0
    for name, count in nodes.items():
        assert roots[name] / roots.total() == pytest.approx(count / nodes.total(), abs=0.15)


def test_the_explanation_quotes_the_sql_that_is_wrong():
    for staged in sample():
        assert staged.incident.explanation.startswith(staged.root.node)
        if isinstance(staged.root, ModelBreach):
            quoted = re.findall(r"`([^`]+)`", staged.incident.explanation)[0]
            assert quoted in staged.root.faulty.sql() + staged.root.healthy.sql()
