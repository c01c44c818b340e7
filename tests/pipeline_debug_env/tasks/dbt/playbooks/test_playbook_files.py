"""A user's project with a playbook of its own."""

import copy

import pytest
import yaml

from dataops_core.audit.sample import Sample
from dataops_core.errors import UsageError
from dataops_env.catalog import build_catalog
from dataops_env.evaluation.audit.checks import run_check
from pipeline_debug_env import dbt_task
from tests.support.dbt import import_sql, write_files

SOURCES = {
    "raw_sales": "select range::int as id, (range * 7 % 50)::int as amount, "
    "'shop ' || range % 3 as shop from range(120)"
}
MODELS = {
    "stg_sales": "select id, shop, amount as pounds from raw_sales",
    "large_sales": "select id, shop, pounds from stg_sales where pounds >= 20",
    "report": "select shop, sum(pounds) as pounds from large_sales group by shop",
}
PLAYBOOK = {
    "format": 1,
    "title": "Shops",
    "credit": "Invented.",
    "about": ["Three shops' sales."],
    "audit": ["Finance has checked them."],
    "slices": {
        "periods": [{"last": 120}],
        "samples": 2,
        "sources": {"raw_sales": "from raw_sales where id < $last and id // 60 = $sample"},
    },
    "rules": {
        "large": {
            "kind": "threshold",
            "sites": [{"model": "large_sales", "text": "pounds >= 20"}],
            "choices": [
                {
                    "sql": ["pounds >= $value"],
                    "values": [20, 30, 40],
                    "words": ["A sale of $value pounds or more is large."],
                }
            ],
            "messages": ["Revise what is large"],
        }
    },
    "changes": {
        "pence": {
            "kind": "unit_change",
            "parameters": "select distinct shop from raw_sales order by all",
            "sources": {
                "raw_sales": "select * replace (if(shop = '$shop', 100, 1) * amount as amount) "
                "from raw_sales"
            },
            "fix": [
                {
                    "model": "stg_sales",
                    "text": "amount as pounds",
                    "sql": "amount // if(shop = '$shop', 100, 1) as pounds",
                }
            ],
            "notice": ["New tills\nOne shop's tills count in pence."],
            "probe": "select shop, max(amount) from raw_sales group by all order by all",
            "explanation": "$shop sends pence.",
            "messages": ["Handle the new tills"],
        }
    },
    "refactors": [],
    "figures": [
        {"label": "Large sales", "model": "report", "sql": "select sum(pounds) from report"}
    ],
}


def imported(folder, playbook, handbook="# Sales\n\n$large"):
    write_files(folder, {"incidents.yml": yaml.safe_dump(playbook), "handbook/Sales.md": handbook})
    import_sql(folder / "shops.pack", SOURCES, MODELS, faults_per_kind=1)
    return build_catalog([dbt_task("shops", folder / "shops.pack")])


def sample(catalog, fault_count=2):
    resets = ({"task_id": "dbt:shops", "seed": n, "fault_count": fault_count} for n in range(3))
    return Sample(catalog, [catalog.prepare(reset) for reset in resets])


def changed(*path_and_value):
    *path, key, value = path_and_value
    playbook = place = copy.deepcopy(PLAYBOOK)
    for step in path:
        place = place[step]
    place[key] = value
    return playbook


def test_it_plays_as_the_built_in_ones_do(tmp_path):
    catalog = imported(tmp_path, PLAYBOOK)
    episodes = sample(catalog)
    for check in ("floor", "ceiling", "symptoms", "cheats", "witness"):
        finding = run_check(check, episodes)
        assert finding.verdict == "pass", (check, finding.detail)
    for seed in range(4):  # with no count given, a seed takes as many faults as there is room for
        assert catalog.reset(task_id="dbt:shops", seed=seed).incident.faults
    with pytest.raises(UsageError, match="no room for fault_count=5"):
        catalog.reset(task_id="dbt:shops", seed=0, fault_count=5)


def test_a_probe_that_does_not_tell_the_shops_apart_fails_the_witness(tmp_path):
    probe = "select max(amount) > 100 as in_pence from raw_sales"
    catalog = imported(tmp_path, changed("changes", "pence", "probe", probe))
    finding = run_check("witness", sample(catalog))
    assert finding.verdict == "FAIL"
    assert "does not rule out" in finding.detail


@pytest.mark.parametrize(
    ("playbook", "message"),
    [
        (changed("format", 2), "at format"),
        (changed("rules", "large", "sites", 0, "text", "pounds"), "is 2 times in large_sales"),
        (changed("rules", "large", "choices", 0, "sql", ["a", "b"]), "one sql for each site"),
        (changed("changes", "pence", "notice", []), "needs a notice"),
        (changed("changes", "pence", "sources", {"report": "from report"}), "not a source"),
        (changed("figures", 0, "sql", "select sum(pence) from report"), "does not run"),
        (changed("slices", "sources", {"raw_sales": "from raw_sales where"}), "Syntax error"),
        (changed("changes", "pence", "parameters", "select till from raw_sales"), "pence.*till"),
        (changed("changes", "pence", "fix", 0, "sql", "pence as pounds"), "pence.*Binder"),
        (changed("rules", "large", "choices", 0, "sql", ["price > $value"]), "large.*price"),
        (
            changed(
                "refactors", [{"model": "large_sales", "text": ">=", "sql": [">"], "message": ""}]
            ),
            "overlap",
        ),
    ],
)
def test_a_mistake_is_named_by_the_import(tmp_path, playbook, message):
    with pytest.raises(UsageError, match=f"incidents.yml.*{message}"):
        imported(tmp_path, playbook)
    assert not (tmp_path / "shops.pack").exists()


def test_a_rule_must_be_in_the_handbook(tmp_path):
    with pytest.raises(UsageError, match=r"no page of the handbook has \$large"):
        imported(tmp_path, PLAYBOOK, handbook="# Sales")
