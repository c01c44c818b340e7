"""1,000 episodes through nginx and two replicas, one killed midway: every grade must be right."""

import asyncio
import sys

from data_cleaning_env import DataCleaningEnv
from pipeline_debug_env import PipelineDebugClient
from tests.support.episodes import CATALOG, recorded
from tests.support.servers import running_nginx, running_server
from tests.support.wire import metric

EPISODES, SESSIONS = 1000, 32
TASKS = ("hard_full_pipeline", "task_3", "clean_small", "pipeline_small")
CLIENTS = {"data_cleaning": DataCleaningEnv, "pipeline_debug": PipelineDebugClient}


async def play_all(proxy, victim, episodes):
    waiting, agreed = list(episodes), []

    async def player():
        while waiting:
            reset, steps = waiting.pop()
            client = CLIENTS[CATALOG.task(reset["task_id"]).environment]
            async with client(proxy.url) as env:
                await env.reset(**reset)
                for action, _ in steps:
                    result = await env.step(action)
            expected = steps[-1][1]["observation"]["grade"]
            agreed.append(result.observation.grade.model_dump(exclude_unset=True) == expected)
            if len(agreed) == EPISODES // 2:
                held = metric(victim, "dataops_sessions")
                victim.kill()
                print(f"Killed a replica that held {held:.0f} sessions.")

    await asyncio.gather(*(player() for _ in range(SESSIONS)))
    return sum(agreed)


def main():
    resets = [{"task_id": TASKS[seed % len(TASKS)], "seed": seed} for seed in range(EPISODES)]
    episodes = [(reset, recorded("solver", **reset)[1]) for reset in resets]
    with (
        running_server("--no-web") as first,
        running_server("--no-web") as second,
        running_nginx(first, second) as proxy,
    ):
        agreed = asyncio.run(play_all(proxy, first, episodes))
    print(f"{agreed} of {EPISODES} grades equal the in-process ones.")
    sys.exit(agreed != EPISODES)


if __name__ == "__main__":
    main()
