"""The rollouts of a group share an instance, and nothing of their play."""

import gc
import pickle
import tracemalloc

from dataops_core import sharing
from dataops_core.audit.sample import run_script
from dataops_core.engines.duckdb import engine
from dataops_env.catalog import build_catalog
from tests.support import dbt_shop as shop

RESET = {"task_id": shop.TASK_ID, "seed": 3, "fault_count": 3}


def script(number):
    sql = f"select * replace (amount + {number} as amount) from ({shop.SQL['stg_orders']})"
    return [
        {"action_type": "inspect_node", "node": list(shop.SQL)[number]},
        {"action_type": "edit_model", "node": "stg_orders", "sql": sql},
        {"action_type": "inspect_node", "node": "orders"},
        {"action_type": "run_query", "sql": "from revenue order by all"},
        {"action_type": "run_tests"},
        {"action_type": "submit"},
    ]


def scribbled_on(value):
    """A copy. The original is emptied at every depth, as a careless caller might."""
    copy, parts = pickle.loads(pickle.dumps(value)), [value]
    for part in parts:
        if isinstance(part, (dict, list)):
            parts += part.values() if isinstance(part, dict) else part
            part.clear()
    return copy


def test_interleaved_rollouts_get_the_answers_of_lone_ones():
    catalog = build_catalog([shop.task()])
    with sharing.afresh():
        alone = [
            [step.observation for step in run_script(catalog.reset(**RESET), script(number))]
            for number in range(3)
        ]
    group = [catalog.reset(**RESET) for _ in range(3)]
    assert len({id(each.incident) for each in group}) == 1
    plays = [run_script(episode, script(number)) for number, episode in enumerate(group)]
    turns = [[scribbled_on(x.observation) for x in turn] for turn in zip(*plays, strict=True)]
    assert list(map(list, zip(*turns, strict=True))) == alone


def test_an_episode_reports_about_the_memory_that_it_holds():
    catalog = build_catalog()

    def edited():
        episode = catalog.reset(task_id="dbt_small", seed=0)
        episode.step(episode.solution()[0])
        return episode

    def traced():
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    first = edited()
    tracemalloc.start()
    episodes = [edited() for _ in range(10)]
    held = traced()
    episodes.clear()
    freed = held - traced()
    tracemalloc.stop()
    assert 0.5 < 10 * first.memory_bytes() / freed < 2


def test_the_instance_counts_the_tables_that_its_episodes_built():
    catalog = build_catalog([shop.task()])
    with sharing.collected() as found:
        episode = catalog.reset(**RESET)
    engine().close()
    (shared,) = found
    before = shared.size()
    episode.step({"action_type": "run_query", "sql": "from raw_orders"})
    assert before < 100_000 and shared.size() - before == engine()._bytes > 0
