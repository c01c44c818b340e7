"""The parts of one server process, and their upkeep."""

import asyncio
import logging
import multiprocessing
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from dataops_core.catalog import Catalog
from dataops_core.schemas import Json
from dataops_env.server.errors import DiskFault, Refusal
from dataops_env.server.metrics import Metrics
from dataops_env.server.sessions.journal import Journal
from dataops_env.server.sessions.manager import Sessions
from dataops_env.server.sessions.stored_episodes import StoredEpisodes
from dataops_env.server.settings import Settings
from dataops_env.server.workers import jobs
from dataops_env.server.workers.pool import WorkerPool

_log = logging.getLogger("uvicorn.error")


class Service:
    def __init__(self, settings: Settings, metrics_folder: Path | None = None) -> None:
        self.settings = settings
        self.metrics = Metrics(metrics_folder)
        self.pool = WorkerPool(settings.heavy_workers, settings.max_heavy_jobs)
        self.sessions = Sessions(settings, self.pool)
        self.journal = Journal(settings.journal, settings.max_journal_bytes)
        self.stored = StoredEpisodes(self.sessions, self.journal, self.metrics)

    def refusal(self, error: Exception) -> Refusal:
        """Count a failed request, and log it if the fault is ours."""
        refusal = Refusal.of(error)
        self.metrics.error(refusal.code)
        if isinstance(refusal, DiskFault):
            _log.error(refusal.message)
        elif refusal.status >= 500:
            _log.error("A request failed", exc_info=error)
        return refusal

    async def baseline(self, catalog: Catalog) -> Json:
        return {"baseline_scores": await self.pool.run(jobs.baseline, list(catalog.specs))}

    def gauges(self) -> dict[str, int]:
        return {
            "sessions": len(self.sessions),
            "episode_memory_bytes": self.sessions.memory.total,
            "heavy_jobs": self.pool.heavy_jobs,
        }

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self.pool.warm_up()
        upkeep = asyncio.create_task(self._keep_up())
        try:
            yield
        finally:
            upkeep.cancel()
            self.pool.close()

    async def _keep_up(self) -> None:
        supervisor = multiprocessing.parent_process() if self.settings.workers > 1 else None
        while True:
            await asyncio.sleep(min(2.0, self.settings.idle_timeout / 4))
            if supervisor is not None and not supervisor.is_alive():
                # Left behind by a `kill -9`, this worker would keep the port from a new server.
                signal.raise_signal(signal.SIGTERM)
            try:
                self.sessions.expire_idle()
                self.metrics.publish(self.gauges())
                self.journal.check_disk()
                self.journal.prune(self.settings.idle_timeout)
            except Exception:
                _log.exception("Upkeep failed, and will be tried again")
