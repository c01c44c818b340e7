"""One seed's broken project. It names its rows and does not hold them, so it is small."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from dataops_core.engines.duckdb import Table, engine
from dataops_core.schemas import Json
from pipeline_debug_env.tasks.dbt.pack.contents import DataTest, Figure, Splice, spliced
from pipeline_debug_env.tasks.dbt.pack.file import Pack
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse


@dataclass(frozen=True, slots=True)
class Fault:
    kind: str
    model: str
    # Each takes the place of the right project's splice of the same stretch, if it has one.
    splices: tuple[Splice, ...]
    # For the grade. With none, the grade gives the diff.
    explanation: str = ""


@dataclass(frozen=True, slots=True)
class Load:
    """One of the pack's loads, and the queries that then replace some of its sources, in turn."""

    number: int = 0
    hidden: bool = False
    steps: tuple[Mapping[str, str], ...] = ()

    def over(self, stored: Mapping[str, Table]) -> Mapping[str, Table]:
        sources = {name: t.as_hidden() if self.hidden else t for name, t in stored.items()}
        engine().parse(sql for step in self.steps for sql in step.values())
        for step in self.steps:
            before = Warehouse({}, sources)
            sources = sources | {name: before.query(sql) for name, sql in step.items()}
        return sources


@dataclass(frozen=True, slots=True)
class Checks:
    """Models that should build, tests that should pass, and figures that should reconcile."""

    models: tuple[str, ...] = ()
    tests: tuple[DataTest, ...] = ()
    figures: tuple[Figure, ...] = ()

    @property
    def nodes(self) -> list[str]:
        figures = (figure.model for figure in self.figures)
        return list(dict.fromkeys([*self.models, *figures, *(test.node for test in self.tests)]))


@dataclass(frozen=True, slots=True)
class Commit:
    days_ago: int
    model: str
    message: str
    diff: str


@dataclass(frozen=True, slots=True)
class Evidence:
    """A public action, what its `text` shows, and what it would show were a rival the truth."""

    action: Json
    shows: tuple[str, ...]
    rules_out: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Incident:
    pack: Pack
    # The first is the visible one.
    loads: tuple[Load, ...]
    # What makes the right project of the pack's SQL, by model.
    right: Mapping[str, tuple[Splice, ...]] = field(default_factory=dict)
    faults: tuple[Fault, ...] = ()
    # What the brief reports, and every audited figure.
    symptom: Checks = field(default_factory=Checks)
    figures: tuple[Figure, ...] = ()
    introduction: str = ""
    documents: Mapping[str, str] = field(default_factory=dict)
    history: tuple[Commit, ...] = ()

    def sql(self, model: str, faults: Iterable[Fault] = ()) -> str:
        """A model with just these faults."""
        wrong = [splice for fault in faults if fault.model == model for splice in fault.splices]
        splices = {each[:2]: each for each in (*self.right.get(model, ()), *wrong)}
        return spliced(self.pack.sql[model], splices.values())

    def faulty_sql(self, faults: Iterable[Fault] | None = None) -> dict[str, str]:
        """The models that have these faults, or any, parents first."""
        planted = tuple(self.faults if faults is None else faults)
        models = {fault.model for fault in planted}
        return {model: self.sql(model, planted) for model in self.pack.sql if model in models}

    def healthy(self, load: int = 0) -> Warehouse:
        if load not in self._healthy:
            pack, rows = self.pack, self.loads[load]
            sql = {**pack.sql, **{model: self.sql(model) for model in self.right}}
            engine().parse(sql.values())
            self._healthy[load] = Warehouse(sql, rows.over(pack.loads[rows.number]))
        return self._healthy[load]

    def witness(self) -> list[Evidence]:
        return []

    @cached_property
    def _healthy(self) -> dict[int, Warehouse]:
        return {}

    def __getstate__(self) -> dict[str, object]:
        """A warehouse holds its sources' Parquet, which a pickle leaves in the pack."""
        return {name: value for name, value in vars(self).items() if name != "_healthy"}


def diff(before: str, after: str, context: int = 1) -> str:
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), n=context, lineterm="")
    return "\n".join(list(lines)[2:])
