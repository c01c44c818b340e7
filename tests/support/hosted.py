"""The server's sessions and real workers in this process, without a transport."""

import asyncio
import itertools
from dataclasses import replace

from dataops_core.catalog import Catalog
from dataops_env.server import wire
from dataops_env.server.sessions.manager import Sessions
from dataops_env.server.settings import Settings
from tests.support import gated_family
from tests.support.episodes import CATALOG

_PIPELINE = CATALOG.specs[gated_family.TASK.environment]
GATED = Catalog(
    [
        CATALOG.specs["data_cleaning"],
        replace(
            _PIPELINE,
            tasks=(*_PIPELINE.tasks, gated_family.TASK),
            families=(*_PIPELINE.families, gated_family.FAMILY),
        ),
    ]
)
# Workers outlive a test, and keep the last few instances.
new_seed = itertools.count().__next__


def text(answer):
    return answer.step().observation["last_action_result"].strip()


async def until(condition):
    async with asyncio.timeout(120):
        while not condition():
            await asyncio.sleep(0.005)


class Player:
    def __init__(self, sessions):
        self._sessions, self.session = sessions, sessions.open(lambda: None)

    async def reset(self, **arguments):
        setup = GATED.prepare({"task_id": "noting", **arguments})
        return await self._sessions.reset(self.session, GATED, setup)

    async def step(self, action):
        return await self._sessions.step(self.session, action, len(wire.dump_action(action)))

    async def play(self, *actions):
        """The last answer's text."""
        for action in actions:
            answer = await self.step(action)
        return text(answer)

    def close(self):
        self._sessions.close(self.session)


class Host:
    """`async with Host(pool) as host:` closes every player at its end."""

    def __init__(self, pool, **settings):
        self.sessions, self._players = Sessions(Settings(**settings), pool), []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *exception):
        for player in self._players:
            player.close()

    @property
    def memory(self):
        return self.sessions.memory.total

    async def start(self, **arguments):
        self._players.append(player := Player(self.sessions))
        await player.reset(**arguments)
        return player

    async def group(self, count, seed=None):
        seed = new_seed() if seed is None else seed
        return await asyncio.gather(*(self.start(seed=seed) for _ in range(count)))
