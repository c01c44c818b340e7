"""Plays a run's trials, several at once, and keeps its log."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from pathlib import Path

from dataops_env.evaluation.logs.log import append_record, resume_log
from dataops_env.evaluation.logs.record import Record, Trial
from dataops_env.evaluation.run.player import Player

# Plays trials, and yields their records as they finish.
Spread = Callable[[Player, Sequence[Trial]], Generator[Record, None, None]]


class Run:
    """The trials of one command, less those that its log already holds a grade for."""

    def __init__(self, player: Player, trials: Sequence[Trial], log: Path | None = None) -> None:
        self._player = player
        self._trials = trials
        self._log = log
        self._records = resume_log(log).graded() if log else {}
        self.remaining = [trial for trial in trials if trial.key not in self._records]

    def play(self, spread: Spread) -> Generator[Record, None, None]:
        if not self.remaining:
            return
        with closing(spread(self._player, self.remaining)) as records:
            for record in records:
                if self._log:
                    append_record(self._log, record)
                self._records[record.key] = record
                yield record

    @property
    def records(self) -> list[Record]:
        """In the order of the trials, however they finished."""
        return [self._records[trial.key] for trial in self._trials]


def in_threads(
    player: Player, trials: Sequence[Trial], concurrency: int
) -> Generator[Record, None, None]:
    """Daemon threads, not an executor's: Ctrl-C must not wait for a slow model's answer."""
    if concurrency == 1:
        yield from map(player.play, trials)
        return
    waiting = deque(trials)
    finished: queue.SimpleQueue[Record | BaseException] = queue.SimpleQueue()

    def work() -> None:
        while True:
            try:
                trial = waiting.popleft()
            except IndexError:
                return
            try:
                finished.put(player.play(trial))
            except BaseException as error:
                finished.put(error)

    for _ in range(min(concurrency, len(trials))):
        threading.Thread(target=work, daemon=True).start()
    try:
        for _ in trials:
            result = finished.get()
            if isinstance(result, BaseException):
                raise result
            yield result
    finally:
        waiting.clear()
