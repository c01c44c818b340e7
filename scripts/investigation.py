"""Writes docs/investigation.md by playing one episode: python -m scripts.investigation"""

from pathlib import Path

from dataops_core.catalog import Catalog
from pipeline_debug_env.spec import SPEC

PAGE = Path(__file__).parents[1] / "docs" / "investigation.md"

TASK, SEED = "pipeline_small", 39
SUSPECT = "int_miami_denials_allowed"
COUNTED = (
    "raw_availity_miami_denials",
    "stg_availity_miami_denials",
    *(f"int_miami_denials_{step}" for step in ("deduped", "valued", "usd", "allowed")),
)
# What the investigator thinks, and then does.
STEPS = (
    (
        "Both weeks are short, so rows may be getting lost. The warning is about a retry that "
        "succeeded, which proves nothing. One query counts the denials at each stage.",
        "run_query",
        "\nunion all ".join(
            f"select '{node}' as node, count(*) as row_count from {node}" for node in COUNTED
        ),
    ),
    (
        "Rows go at more than one stage, and a contract may ask for that. First, the model that "
        "removes versions.",
        "inspect_node",
        "int_miami_denials_deduped",
    ),
    (
        "It is meant to keep one row for each denial, so that drop is right. Next, the last one.",
        "inspect_node",
        SUSPECT,
    ),
    (
        "The contract keeps rows that have no match, and the SQL has an inner join. But the "
        "matches could be missing because the allowances arrived incomplete, and then that "
        "source would be the cause.",
        "inspect_node",
        "raw_payer_allowances",
    ),
    (
        "The source has as many rows as its manifest counts. Are the lost denials exactly those "
        "that have no allowance?",
        "run_query",
        "select a.patient_id is not null as has_allowance,\n"
        f"    d.denial_id in (select denial_id from {SUSPECT}) as kept,\n"
        "    count(*) as denials\n"
        "from int_miami_denials_usd as d\n"
        "left join raw_payer_allowances as a using (patient_id)\n"
        "group by 1, 2",
    ),
    ("They are. This node breaks its contract on sound inputs.", "submit_root_cause", SUSPECT),
)


def page() -> str:
    episode = Catalog([SPEC]).reset(task_id=TASK, seed=SEED)
    brief = episode.opening().observation["text"]
    parts = [
        "# An investigation",
        f"One episode of `{TASK}`, seed {SEED}, with the environment's real answers. "
        "`python -m scripts.investigation` plays it and writes this page. The rules are in "
        "[Pipeline debugging](pipeline-debugging.md).",
        "## The incident",
        _block("text", brief[brief.index("Error log:") : brief.index("\n\nYou are at")]),
    ]
    for number, (thought, action_type, argument) in enumerate(STEPS, 1):
        if action_type == "run_query":
            action, shown = {"sql": argument}, [f"## {number}. `run_query`", thought]
            shown.append(_block("sql", argument))
        else:
            action, shown = (
                {"node": argument},
                [f"## {number}. `{action_type}` {argument}", thought],
            )
        answer = episode.step({"action_type": action_type, **action})
        parts += [*shown, _block("text", answer.observation["text"])]
    return "\n\n".join(parts) + "\n"


def _block(language: str, text: str) -> str:
    return f"```{language}\n{text}\n```"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
