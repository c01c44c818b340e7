"""One thread that checks the running statement. Starting one costs more than most statements."""

import os
import threading
import time
from collections.abc import Callable

_SECONDS_PER_CHECK = 0.05
_IDLE_CHECKS = 20


class Watchdog:
    """It has one check at a time, since a process runs one SQLite statement at a time."""

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self._lock = threading.Lock()
        self._has_thread = False
        self._check: Callable[[], None] | None = None
        self._idle_checks = 0

    def watch(self, check: Callable[[], None]) -> None:
        with self._lock:
            if not self._has_thread:
                threading.Thread(target=self._run, name="dataops-watchdog", daemon=True).start()
            self._has_thread, self._check, self._idle_checks = True, check, 0

    def release(self) -> None:
        """The check is not running when this returns, and will not run again."""
        with self._lock:
            self._check = None

    def _run(self) -> None:
        while True:
            time.sleep(_SECONDS_PER_CHECK)
            with self._lock:
                if self._check is not None:
                    self._check()
                    continue
                self._idle_checks += 1
                if self._idle_checks >= _IDLE_CHECKS:
                    self._has_thread = False
                    return


WATCHDOG = Watchdog()
if hasattr(os, "register_at_fork"):
    # A forked process has no thread but the one that forked.
    os.register_at_fork(after_in_child=WATCHDOG._reset)
