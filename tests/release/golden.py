"""Golden logs: a release's episodes, as their actions and a digest of each answer.

To record them, run this file with the release's own code first on the path:

    PYTHONPATH=CHECKOUT_OF_THE_RELEASE python tests/release/golden.py
"""

import gzip
import hashlib
import json
from itertools import product
from pathlib import Path

from data_cleaning_env import table_task
from dataops_core.agent import play
from dataops_core.task_listing import TaskListing
from dataops_env.catalog import build_catalog

FOLDER = Path(__file__).parents[1] / "fixtures" / "release_0_1"
EPISODES = FOLDER / "episodes.jsonl.gz"
LISTINGS = FOLDER / "listings.json"
AGENTS = ("oracle", "solver", "heuristic", "random", "noop")


def tables():
    dirty, clean, notes = (FOLDER / "tables" / name for name in ("dirty.csv", "clean.csv", "notes"))
    return [table_task("pair", dirty, clean, notes=notes), table_task("alone", clean)]


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def answer(episode, step):
    return digest([step.observation, step.reward, step.done, episode.state()])


def listings():
    """The Task API's items, for the whole catalog and for each environment."""
    found = {}
    for label, catalog in (("built in", build_catalog()), ("with tables", build_catalog(tables()))):
        for name in ("all", "data_cleaning", "pipeline_debug"):
            listing = TaskListing(catalog if name == "all" else catalog.only(name))
            for split in ("train", "test", "transfer"):
                found[f"{label}/{name}/{split}"] = listing.list_tasks(split)
    return found


def cleaning_probes(first):
    column = first["columns"][1]
    return [
        {"action_type": "view_rows", "offset": 2, "limit": 5},
        {"action_type": "view_rows", "limit": "many"},
        {"action_type": "profile_column", "field_name": column},
        {"action_type": "profile_column", "field_name": "no such"},
        {"action_type": "run_sql", "sql": f'SELECT "{column}", count(*) FROM records GROUP BY 1'},
        {"action_type": "run_sql", "sql": f'UPDATE records SET "{column}" = trim("{column}")'},
        {"action_type": "run_sql", "sql": "DROP TABLE records"},
        {"action_type": "run_sql", "sql": "SELECT missing FROM records"},
        {"action_type": "fix_field", "record_id": "1", "field_name": column, "new_value": 5},
        {"action_type": "fix_field", "record_id": 10**6, "field_name": column, "new_value": ""},
        {"action_type": "mark_duplicate", "record_id": 2, "duplicate_of": 3},
        {"action_type": "mark_duplicate", "record_id": 2, "duplicate_of": 2},
        {"action_type": "delete_record", "record_id": 4},
        {"action_type": "delete_record"},
        {"action_type": "submit", "reason": "done"},
        {"action_type": "submit"},
    ]


def pipeline_probes(first):
    output = first["current_node"]
    parent = first["parents"][0]
    return [
        {"action_type": "move_to_parent", "node": output},
        {"action_type": "move_to_parent", "node": parent},
        {"action_type": "inspect_node", "node": output},
        {"action_type": "inspect_node", "node": "no_such"},
        {"action_type": "check_schema", "node": parent},
        {"action_type": "check_schema", "node": ["a"]},
        {"action_type": "run_query", "sql": f"SELECT * FROM {next(iter(first['graph']))}"},
        {"action_type": "run_query", "sql": f"DELETE FROM {parent}"},
        {"action_type": "view_history", "node": parent},
        {"action_type": "view_history"},
        {"action_type": "submit_fix", "node": output, "sql": "SELECT FROM"},
        {"action_type": "submit_root_cause", "node": "no_such"},
        {"action_type": "submit_root_cause", "node": parent},
    ]


def probed(task, episode, turn):
    """Right and wrong uses of each action, in as many turns as a small budget needs."""
    probes = cleaning_probes if task.environment == "data_cleaning" else pipeline_probes
    offered = probes(episode.opening().observation)
    actions = [each for each in offered if each["action_type"] in episode.setup.actions]
    actions = [{}, {"action_type": "dance"}, *actions]
    budget = task.max_actions
    return [(each, episode.step(each)) for each in actions[turn * budget :][:budget]]


def record(catalog, reset, player):
    setup = catalog.prepare({**reset, "episode_id": "golden"})
    episode = catalog.start(setup)
    if player in AGENTS:
        steps = list(play(episode, catalog.agent(player, setup)))
    else:
        steps = probed(catalog.task(setup.task_id), episode, player)
    actions = [action for action, _ in steps]
    return {
        "reset": reset,
        "actions": actions,
        "invalid": [step.was_invalid for _, step in steps],
        "answers": replay(catalog, reset, actions),
    }


def replay(catalog, reset, actions):
    episode = catalog.reset(**reset, episode_id="golden")
    answers = [answer(episode, episode.opening())]
    return answers + [answer(episode, episode.step(action)) for action in actions]


def plays(task):
    cases = product((None, *task.splits), task.reward_modes)
    for number, (split, mode) in enumerate(cases):
        place = {"split": split, "index": number} if split else {"seed": number}
        reset = {"task_id": task.id, "task_version": task.version, "reward_mode": mode, **place}
        yield from ((reset, turn) for turn in range(1 + 17 // task.max_actions))
        # An agent's bulk SQL on 5,000 rows would be most of the file.
        if number == 0 or task.id != "clean_large":
            yield reset, AGENTS[number % len(AGENTS)]
    if task.starter:
        yield from (({"task_id": task.id}, agent) for agent in AGENTS)
    for option, value in OPTIONS:
        if option in task.options.model_fields and "large" not in task.id:
            yield {"task_id": task.id, "seed": 7, option: value}, "oracle"


OPTIONS = (
    ("rows", 12),
    ("corruptions", "stray_spaces,missing_value"),
    ("error_rate", 0.1),
    ("nodes", 14),
    ("faults", ["sign_flipped"]),
    ("decoys", 0),
    ("max_actions", 4),
)


def main():
    catalog = build_catalog(tables())
    records = [record(catalog, *each) for task in catalog.tasks for each in plays(task)]
    lines = "".join(json.dumps(each) + "\n" for each in records if each["actions"])
    EPISODES.write_bytes(gzip.compress(lines.encode(), mtime=0))
    pinned = {
        "tasks": [task.describe() for task in catalog.tasks],
        "task_api": {key: [len(items), digest(items)] for key, items in listings().items()},
    }
    LISTINGS.write_text(json.dumps(pinned, indent=1) + "\n")


if __name__ == "__main__":
    main()
