"""What the episodes of a seed have in common. None of them changes it."""

from collections.abc import Callable
from functools import cached_property

from dataops_core.engines.duckdb import Account, charged_to
from dataops_core.memory import memory_of
from pipeline_debug_env.tasks.dbt.incident import Incident
from pipeline_debug_env.tasks.dbt.play.status import Status
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse


class Instance:
    def __init__(self, draw: Callable[[], Incident]) -> None:
        with charged_to(self.account):
            self.incident = draw()
            self.report = Status.of_symptom(self.incident)
        self.alarm = self.report.text()

    @cached_property
    def account(self) -> Account:
        """Of the tables that the reset and all the episodes have built."""
        return Account()

    @cached_property
    def broken(self) -> Warehouse:
        return self.incident.healthy().with_sql(self.incident.faulty_sql())

    def memory_bytes(self) -> int:
        return self._python_bytes + self.account.bytes

    @cached_property
    def _python_bytes(self) -> int:
        return memory_of(self.incident, self.report, self.alarm, self.broken)

    def __getstate__(self) -> dict[str, object]:
        return {"incident": self.incident, "report": self.report, "alarm": self.alarm}
