import re

from dataops_env.catalog import build_catalog
from tests.support.commands import dataops
from tests.support.servers import ROOT


def test_a_log_of_the_first_format_replays():
    """If this fails, a released task or the format has changed: add a new version instead."""
    run = dataops("replay", ROOT / "tests/fixtures/log_v1.jsonl")
    assert (run.code, run.out) == (0, "17 of 17 episodes are the same.\n")


def test_the_baselines_page_has_every_task_with_all_its_agents():
    """`python -m scripts.baseline_table` writes it."""
    page = (ROOT / "docs/baselines.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| 0\.000 \|", page, re.MULTILINE)
    catalog = build_catalog()
    agents = {task.id: catalog.family_of(task).agents for task in catalog.tasks}
    assert rows == [task for task in agents if "heuristic" in agents[task]]
