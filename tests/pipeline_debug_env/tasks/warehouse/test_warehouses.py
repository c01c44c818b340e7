"""Healthy warehouses: their shape, and that every node keeps its contract."""

from random import Random

import pytest

from pipeline_debug_env.dag.runner import Run
from pipeline_debug_env.grading.judge import same_rows
from pipeline_debug_env.tasks.warehouse.incidents.data_tests import upheld_tests
from pipeline_debug_env.tasks.warehouse.incidents.discovery import all_domains
from pipeline_debug_env.tasks.warehouse.incidents.scenario import healthy_pipeline, load
from pipeline_debug_env.tasks.warehouse.planning.planner import FEWEST_NODES, MOST_NODES, plan
from tests.pipeline_debug_env.tasks.warehouse.scenarios import breaches_seen

each_domain = pytest.mark.parametrize("domain", all_domains().values(), ids=all_domains())


def build(domain, nodes, seed):
    rng = Random(seed)
    warehouse = plan(domain, nodes, rng)
    return warehouse, Run(healthy_pipeline(warehouse), load(warehouse, rng))


@each_domain
@pytest.mark.parametrize("nodes", [8, 12, 25, 100])
def test_healthy_nodes_keep_their_contracts_and_pass_their_tests(domain, nodes):
    warehouse, run = build(domain, nodes, seed=nodes)
    with run:
        assert not run.errors
        assert breaches_seen(run) == {}
        tests = [
            test for spec in warehouse.specs.values() for test in upheld_tests(spec, Random(1))
        ]
        assert {run.failures(test) for test in tests} == {0}


@each_domain
def test_every_size_is_met_exactly_and_every_node_feeds_the_report(domain):
    for nodes in (*range(FEWEST_NODES, 47), 80, 121, MOST_NODES):
        pipeline = healthy_pipeline(plan(domain, nodes, Random(nodes)))
        assert len(pipeline) == nodes
        assert [name for name, readers in pipeline.children.items() if not readers] == [
            pipeline.output
        ]


@each_domain
def test_no_node_merely_passes_its_input_on(domain):
    _, run = build(domain, 60, seed=1)
    with run:
        for node in run.pipeline:
            if node.parents:
                assert not same_rows(run.table(node.parents[0]), run.table(node.name)), node.name


@each_domain
def test_the_shape_varies_with_the_seed(domain):
    def shape(seed):
        specs = plan(domain, 25, Random(seed)).specs
        places = {name: place for place, name in enumerate(specs)}
        return tuple(tuple(places[name] for name in spec.parents) for spec in specs.values())

    assert len({shape(seed) for seed in range(20)}) >= 18


@each_domain
def test_a_segment_is_a_word_only_in_the_names_of_its_own_feeds(domain):
    specs = plan(domain, 150, Random(0)).specs
    for name, spec in specs.items():
        ours = set(name.split("_")) & set(domain.segments)
        for parent in spec.parents:
            theirs = set(parent.split("_")) & set(domain.segments)
            assert theirs <= ours or name.endswith("_unioned")


@each_domain
def test_an_amount_in_cents_is_always_out_of_bounds(domain):
    assert all(low * 100 > high for low, high in (stream.dollars for stream in domain.streams))
