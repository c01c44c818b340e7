import hashlib
from collections import Counter

import orjson
import pytest

from pipeline_debug_env.tasks.starters.starter import Starter
from pipeline_debug_env.tasks.starters.tasks import STARTERS
from tests.pipeline_debug_env.playing import CATALOG, finish, step

FAULTS = [
    pytest.param(task_id, fault, id=f"{task_id}-{fault.root}-{fault.fault_type}")
    for task_id, starter in STARTERS.items()
    for fault in starter.faults
]


def views(episode):
    nodes = episode.opening().observation["graph"]
    return {node: step(episode, "inspect_node", node).observation for node in nodes}


def test_worked_example_1_drops_employees_who_arrive_with_nulls():
    episode = CATALOG.reset(task_id="task_1")
    seen = views(episode)
    nulls = sum(None in row for row in seen["A_source"]["sample"]["rows"])
    assert episode.incident.root == "A_source"
    assert nulls > 0
    assert seen["output"]["row_count"] == seen["A_source"]["row_count"] - nulls


def test_worked_example_2_misreads_the_decimal_separator():
    episode = CATALOG.reset(task_id="task_2")
    seen = views(episode)
    assert episode.incident.root == "D_trans"
    sent, read = (seen[node]["sample"]["rows"][0][2] for node in ("B_clean", "D_trans"))
    assert read == float(sent.replace(",", ""))


def test_worked_example_3_has_duplicates_and_a_decoy_downstream():
    episode = CATALOG.reset(task_id="task_3")
    seen = views(episode)
    rows = seen["A_source"]["sample"]["rows"]
    assert episode.incident.root == "A_source"
    assert len(set(map(tuple, rows))) < len(rows)
    assert seen["F_sales"]["tests"][0]["failures"] > 0
    assert "F_sales" in episode.incident.error_log
    assert "A_source" not in episode.incident.error_log


@pytest.mark.parametrize(("task_id", "fault"), FAULTS)
def test_each_fault_shows_and_the_samples_pin_it_to_its_node(task_id, fault):
    for seed in range(3):
        setup = CATALOG.prepare({"task_id": task_id, "seed": seed})
        episode = STARTERS[task_id].start_with(fault, setup)
        samples = [answer.observation["sample"] for answer in finish(episode, "solver")]
        assert not any(sample["cut"] for sample in samples if sample)
        assert episode.grade["submitted"] == episode.incident.root == fault.root
        assert episode.incident.fault_type == fault.fault_type


@pytest.mark.parametrize("task_id", STARTERS)
def test_any_node_but_the_output_is_the_root_about_equally_often(task_id, monkeypatch):
    """No episode is built: the test above shows that each fault gives one with its root."""
    monkeypatch.setattr(Starter, "start_with", lambda _, fault, setup: fault)
    starter = STARTERS[task_id]
    setups = (CATALOG.prepare({"task_id": task_id, "seed": seed}) for seed in range(400))
    faults = list(map(starter.start, setups))
    roots = Counter(fault.root for fault in faults)
    assert set(roots) == set(starter.pipeline.nodes) - {"output"}
    assert all(0.65 < count * len(roots) / 400 < 1.35 for count in roots.values())
    kinds = {fault.fault_type for fault in faults}
    assert kinds >= {"schema_conflict", "type_mismatch", "renamed_column"}


@pytest.mark.parametrize("task_id", STARTERS)
def test_no_label_depends_on_the_fault(task_id):
    def labels(seed):
        seen = views(CATALOG.reset(task_id=task_id, seed=seed))
        fixed = ("node_type", "node_description", "schema_info", "parents", "children")
        return [(node, [view[key] for key in fixed]) for node, view in seen.items()]

    assert all(labels(seed) == labels(None) for seed in range(20))


@pytest.mark.parametrize(
    ("task_id", "digest"),
    [
        ("task_1", "4f79250c81453f3f"),
        ("task_2", "84e13f8b6c660eb2"),
        ("task_3", "396c7b51bb6c32ff"),
    ],
)
def test_version_1_gives_the_episodes_that_it_always_gave(task_id, digest):
    """If this fails, keep version 1 as it was and release the change as version 2."""
    everything = hashlib.sha256()
    for seed in (None, *range(40)):
        episode = CATALOG.reset(task_id=task_id, task_version=1, seed=seed)
        seen = [episode.opening().observation, views(episode)]
        seen.append(step(episode, "submit_root_cause", "A_source").observation)
        everything.update(orjson.dumps(seen))
    assert everything.hexdigest()[:16] == digest
