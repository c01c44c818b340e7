"""The four generated tasks: sizes, splits, options, repairs and replays."""

import hashlib
import json
import pickle
from unittest.mock import patch

import pytest

from dataops_core.errors import UsageError
from dataops_core.sharing import afresh
from pipeline_debug_env.agents.solver.contracts import Contract
from pipeline_debug_env.tasks.warehouse import tasks
from pipeline_debug_env.tasks.warehouse.incidents import scenario as staging
from pipeline_debug_env.tasks.warehouse.incidents.decoys import MOST_DECOYS
from pipeline_debug_env.tasks.warehouse.incidents.discovery import all_domains
from pipeline_debug_env.tasks.warehouse.planning.planner import FEWEST_NODES, MOST_NODES
from scripts import fault_gallery
from tests.pipeline_debug_env.playing import CATALOG, step
from tests.pipeline_debug_env.tasks.warehouse.scenarios import scenario

REGULAR = tasks.SOURCE_FAULTS + tasks.TRANSFORM_FAULTS
HELD_OUT = tasks.HELD_OUT_SOURCE_FAULTS + tasks.HELD_OUT_TRANSFORM_FAULTS
REPAIRABLE = tasks.TRANSFORM_FAULTS + tasks.HELD_OUT_TRANSFORM_FAULTS
DOMAINS = tasks.DOMAINS + tasks.HELD_OUT_DOMAINS


def domain_of(staged):
    entities = {name.rpartition("_")[2] for name in staged.warehouse.specs if "stg_" in name}
    domains = all_domains().items()
    return next(name for name, each in domains if entities <= {s.entity for s in each.streams})


@pytest.mark.parametrize(
    ("task", "fewest", "most", "budget"),
    [("small", 8, 12, 20), ("medium", 20, 30, 30), ("large", 80, 120, 50), ("repair", 20, 30, 40)],
)
def test_sizes_and_budgets(task, fewest, most, budget):
    for seed in range(3):
        opening = CATALOG.reset(task_id=f"pipeline_{task}", seed=seed).opening().observation
        assert fewest <= len(opening["graph"]) <= most
        assert opening["max_actions"] == budget


def test_only_transfer_shows_what_is_held_out():
    for split, domains, faults in (
        ("train", tasks.DOMAINS, REGULAR),
        ("test", tasks.DOMAINS, REGULAR),
        ("transfer", tasks.HELD_OUT_DOMAINS, HELD_OUT),
    ):
        staged = [scenario("small", split=split, index=index) for index in range(20)]
        assert {domain_of(each) for each in staged} == set(domains)
        assert {each.root.kind for each in staged} <= set(faults)


def test_a_plain_seed_draws_as_train_does_and_test_differs():
    plain, train, test = (
        scenario("small", **place).snapshot.image
        for place in ({"seed": 3}, {"split": "train", "index": 3}, {"split": "test", "index": 3})
    )
    assert plain == train != test


@pytest.mark.parametrize("kind", REGULAR + HELD_OUT)
def test_every_fault_can_be_asked_for_in_the_smallest_warehouse_of_every_domain(kind):
    for domain in DOMAINS:
        staged = scenario(seed=1, faults=(kind,), domain=domain, nodes=FEWEST_NODES)
        assert (staged.root.kind, domain_of(staged)) == (kind, domain)
        assert len(staged.incident.pipeline) == FEWEST_NODES


@pytest.mark.parametrize("nodes", [10, 12, 18])
def test_the_search_for_a_rare_fault_skips_only_builds_that_would_hide_it(nodes, monkeypatch):
    def search():
        with afresh(), patch.object(staging, "load", wraps=staging.load) as load:
            asked = {"faults": ["wrong_grain"], "nodes": nodes}
            episodes = [CATALOG.reset(task_id="pipeline_small", seed=n, **asked) for n in range(2)]
        return [episode.opening() for episode in episodes], load.call_count

    openings, builds = search()
    monkeypatch.setattr(staging, "_can_show_any", lambda *_: True)
    all_openings, all_builds = search()
    assert openings == all_openings
    assert builds < all_builds


def test_the_largest_warehouse_with_the_most_decoys():
    episode = CATALOG.reset(
        task_id="pipeline_small", seed=1, nodes=MOST_NODES, decoys=MOST_DECOYS, max_actions=1
    )
    assert len(episode.opening().observation["graph"]) == MOST_NODES
    assert step(episode, "submit_root_cause", episode.incident.root).reward == 1


@pytest.mark.parametrize("count", [0, 1, 5, MOST_DECOYS])
def test_the_number_of_decoys(count):
    for seed in range(3):
        staged = scenario(seed=seed, decoys=count)
        old = [test for node in staged.incident.pipeline for test in node.tests if test.note]
        assert len(staged.harmless) + len(staged.retries) + len(old) == count


def test_faults_may_be_named_between_commas():
    staged = [
        scenario("small", seed=seed, faults="wrong_aggregate, truncated_load") for seed in range(10)
    ]
    assert {each.root.kind for each in staged} == {"wrong_aggregate", "truncated_load"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"domain": "mining"}, "'mining' is unknown. Valid: retail, subscriptions"),
        ({"domain": ""}, "is unknown. Valid: retail"),
        ({"faults": ["typo"]}, "'typo' is unknown. Valid: duplicate_load"),
        ({"faults": []}, "at least 1 item"),
        ({"faults": [1]}, "valid string"),
        ({"nodes": FEWEST_NODES - 1}, f"greater than or equal to {FEWEST_NODES}"),
        ({"nodes": MOST_NODES + 1}, f"less than or equal to {MOST_NODES}"),
        ({"decoys": -1}, "greater than or equal to 0"),
        ({"max_actions": 0}, "greater than or equal to 1"),
        ({"split": "test", "domain": "energy"}, "held out for the transfer split"),
        ({"split": "train", "faults": ["unit_change"]}, "held out for the transfer split"),
        (
            {"task_id": "pipeline_repair", "faults": ["type_change"]},
            "no SQL to repair. Valid: join",
        ),
    ],
)
def test_a_bad_option_says_what_is_valid(options, message):
    with pytest.raises(UsageError, match=message):
        CATALOG.reset(**{"task_id": "pipeline_small", "seed": 0, **options})


@pytest.mark.parametrize("kind", REPAIRABLE)
def test_sql_written_from_the_contract_repairs_and_the_faulty_sql_does_not(kind):
    episode = CATALOG.reset(task_id="pipeline_repair", seed=2, faults=[kind], nodes=14)
    root = episode.incident.pipeline[episode.incident.root]
    for sql, outcome in ((root.sql, 0), (Contract.read(root.contract).sql(), 1)):
        assert step(CATALOG.start(episode.setup), "submit_fix", root.name, sql).reward == outcome


def test_a_pickled_episode_stages_its_histories_and_unseen_loads_again():
    episode = CATALOG.reset(task_id="pipeline_repair", seed=2, nodes=14)
    copy = pickle.loads(pickle.dumps(episode))
    actions = [{"action_type": "view_history", "node": episode.incident.root}, *episode.solution()]
    assert list(map(copy.step, actions)) == list(map(episode.step, actions))
    assert copy.grade["outcome"] == 1


def digest(**reset):
    """Of all that an agent can see of an episode, and of its grade."""
    episode = CATALOG.reset(max_actions=1000, **reset)
    seen = [episode.opening().observation["error_log"]]
    for node in sorted(episode.incident.pipeline.nodes):
        view = step(episode, "inspect_node", node).observation
        seen += [view[name] for name in ("node_description", "sql", "parents", "row_count")]
        seen.append(step(episode, "view_history", node).observation["history"])
    seen.append(episode.incident.explanation)
    return hashlib.sha256(json.dumps(seen, sort_keys=True).encode()).hexdigest()[:16]


@pytest.mark.parametrize(
    ("task", "split", "expected"),
    [
        ("small", "train", "e83a3d9a932defc6"),
        ("medium", "train", "2177c9a2dc15a10c"),
        ("medium", "transfer", "34e99b2dfa94d846"),
        ("large", "test", "30e9a8cb7b4dcb2a"),
        ("repair", "test", "c336e3633251cf77"),
    ],
)
def test_version_1_still_gives_the_same_episodes(task, split, expected):
    assert digest(task_id=f"pipeline_{task}", task_version=1, split=split, index=7) == expected


def test_the_gallery_is_up_to_date():
    written = fault_gallery.PAGE.read_text(encoding="utf-8")
    assert written == fault_gallery.page(), "Run: python -m scripts.fault_gallery"
