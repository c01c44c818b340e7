"""Writes docs/dbt-walkthrough.md by playing one episode: python -m scripts.dbt_walkthrough"""

from pathlib import Path

from dataops_core.catalog import Catalog
from pipeline_debug_env.spec import SPEC

PAGE = Path(__file__).parents[1] / "docs" / "dbt-walkthrough.md"

TASK, SEED = "dbt_small", 57
SUSPECT = "stg_fuel_tickets"
QUERY = """\
select supplier, min(delivered_on) as first_day, count(*) as tickets, round(avg(volume)) as mean
from raw_fuel_tickets
group by supplier, volume != round(volume)
order by all"""
FIX = """\
case
        when supplier = 'KESTREL' and delivered_on >= date '2013-03-09'
            then cast(round(volume / 3.785411784) as integer)
        else cast(volume as integer)
    end"""
# What the analyst thinks, and then does.
STEPS = (
    (
        "No rows are lost, but some volumes are about three times too large. They come from here.",
        {"action_type": "inspect_node", "node": SUSPECT},
    ),
    (
        "The SQL reads right. Did anybody change it?",
        {"action_type": "view_history", "node": SUSPECT},
    ),
    (
        "No. Then the data may have changed, and the documents may say how.",
        {"action_type": "search_code", "text": "litres"},
    ),
    (
        "The notice names no supplier and no day, and it may be about another "
        "period. Whole gallons would not be whole litres, so the rows can tell.",
        {"action_type": "run_query", "sql": QUERY},
    ),
    (
        "One supplier's volumes have fractions from one day on, and are far larger. The "
        "fix must keep its earlier tickets, and everybody else's, as they are.",
        {
            "action_type": "edit_model",
            "node": SUSPECT,
            "old": "cast(volume as integer)",
            "new": FIX,
        },
    ),
    (
        "The figures reconcile. The grade runs the model on other flights too.",
        {"action_type": "submit"},
    ),
)


def page() -> str:
    episode = Catalog([SPEC]).reset(task_id=TASK, seed=SEED)
    introduction, report, *_ = episode.opening().observation["text"].split("\n\n")
    parts = [
        "# A dbt incident, step by step",
        f"One episode of `{TASK}`, seed {SEED}, with the environment's real answers. "
        "`python -m scripts.dbt_walkthrough` plays it and writes this page. The tasks are "
        "described in [dbt incidents](dbt-incidents.md).",
        "## The incident",
        f"> {introduction}",
        f"```text\n{report}\n```",
    ]
    for number, (thought, action) in enumerate(STEPS, 1):
        parts += [f"## {number}. `{action['action_type']}`", thought]
        if sql := action.get("sql") or action.get("new"):
            parts.append(f"```sql\n{sql}\n```")
        parts.append(f"```text\n{episode.step(action).observation['text']}\n```")
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
