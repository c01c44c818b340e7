"""Plants a few faults, and redraws each one that the visible tables do not settle."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, count, islice

from data_cleaning_env.tasks.reconcile.certification import Verdict, certify
from data_cleaning_env.tasks.reconcile.changes import Answer
from data_cleaning_env.tasks.reconcile.checks.layout import Row
from data_cleaning_env.tasks.reconcile.checks.totals import sort_key
from data_cleaning_env.tasks.reconcile.faults.fault import CleanTable, Fault, Item, NotApplicable
from data_cleaning_env.tasks.reconcile.faults.kinds import KINDS
from data_cleaning_env.tasks.reconcile.model import NothingToCertify

# Whether these faults may stand together.
Admits = Callable[[CleanTable, Sequence[Fault]], bool]

# A fault that follows one rule stands if fewer than this share of its items are unsettled.
UNGRADED_SHARE = 0.15
# After so many rounds a fault that fails is left out, unless none would be left.
_REDRAW_ROUNDS = 4
_MOST_ROUNDS = 40
# A kind is given up when so many draws found no place, or so many were not certified.
_MOST_DRAWS = 5
_MOST_FAILURES = 2
_FEWEST_ITEMS = 3
_SMALL_TABLE = 300
# Their number varies, so that it does not tell how many rows were lost.
_HELD_DECOYS = (10, 30)


@dataclass(frozen=True)
class DirtyTable:
    """The fact table as the agent gets it, with the truth.

    Args:
        rows: By id.
        held: The rows that the loader set aside.
        faults: By kind.
        answers: For each kind, one for each of its fault's items.
        exceptions: The ids of the rows that broke a rule before any fault.
    """

    rows: Mapping[int, Row]
    held: Sequence[Row]
    faults: Mapping[str, Fault]
    answers: Mapping[str, Sequence[Answer]]
    exceptions: frozenset[int]


def plant(
    table: CleanTable, mix: Sequence[Sequence[str]], admits: Admits | None = None
) -> tuple[DirtyTable, Verdict]:
    """One fault from each group of kinds, as far as they can be certified."""
    planter = _Planter(table, mix, admits)
    for round in count():
        if round < _REDRAW_ROUNDS or (not planter.faults and round < _MOST_ROUNDS):
            planter.fill()
        if not planter.faults:
            break
        dirty = _assemble(table, planter.faults)
        planted = [(dirty.answers[kind], bool(each.span)) for kind, each in dirty.faults.items()]
        verdict = certify(table.evidence, dirty.rows, dirty.held, planted, dirty.exceptions)
        if not planter.withdraw_unsettled(verdict):
            return dirty, verdict
    raise NothingToCertify(
        f"No fault in {table.layout.schema.table} has one repair that the other tables settle. "
        + (
            "Each that was tried could be mended in several ways. Totals by two columns that "
            "cross each other would tell them apart."
            if planter.failures
            else "No kind of fault fits its columns, or it has too few rows."
        )
    )


class _Planter:
    def __init__(
        self, table: CleanTable, mix: Sequence[Sequence[str]], admits: Admits | None
    ) -> None:
        self.table, self._admits = table, admits
        self.faults: dict[str, Fault] = {}
        self.failures = Counter[str]()
        self._queues = [table.rng.sample(group, len(group)) for group in mix]
        self._fewest = _FEWEST_ITEMS if len(table.rows) >= _SMALL_TABLE else 1
        self._drawn: dict[int, str] = {}
        self._contents = set(map(table.layout.content, table.rows))
        self._keys = set(map(table.layout.key, table.rows))

    def fill(self) -> None:
        """Gives each group that has no fault one of the first of its kinds that finds a place."""
        for group, queue in enumerate(self._queues):
            while queue and group not in self._drawn:
                kind = queue[0]
                is_open = kind not in self.faults and self.failures[kind] < _MOST_FAILURES
                if is_open and (fault := self._draw(kind)):
                    self._clear(fault.span)
                    self.faults[kind], self._drawn[group] = fault, kind
                else:
                    queue.pop(0)

    def withdraw_unsettled(self, verdict: Verdict) -> bool:
        """Whether anything had to go."""
        before, flags = dict(self.faults), iter(verdict.settled)
        shares = {}
        for kind, fault in before.items():
            settled = list(islice(flags, len(fault.items)))
            shares[kind] = settled.count(False) / len(settled)
            if not fault.span:
                self._keep(kind, list(compress(fault.items, settled)))
            # A missing row has no id by which to leave it ungraded.
            elif shares[kind] >= UNGRADED_SHARE or (shares[kind] and not fault.items[0].shown):
                self._keep(kind, [])
        if verdict.misled and self.faults == before:
            self._keep(max(reversed(shares), key=shares.__getitem__), [])
        return self.faults != before

    def _draw(self, kind: str) -> Fault | None:
        table, faults = self.table, self.faults.values()
        table.spanned = {n for fault in faults for n in fault.span}
        sources = {item.source for fault in faults for item in fault.items}
        table.taken = table.spanned | {n for n in sources if n is not None}
        for _ in range(_MOST_DRAWS):
            try:
                fault = KINDS[kind](table)
            except NotApplicable:
                continue
            items = tuple(filter(self._is_distinct, fault.items))
            if len(items) >= self._fewest and (items == fault.items or not fault.span):
                fault = replace(fault, items=items)
                if self._admits is None or self._admits(table, [*faults, fault]):
                    return fault
        return None

    def _is_distinct(self, item: Item) -> bool:
        """A wrong row must not pass for another, sound one."""
        layout = self.table.layout
        true = None if item.source is None else self.table.rows[item.source]
        taken, part = (
            (self._keys, layout.key) if layout.unique else (self._contents, layout.content)
        )
        return all(
            part(row) not in taken or (true and part(row) == part(true)) for row in item.shown
        )

    def _clear(self, span: Sequence[int]) -> None:
        """A row has one fault at most, so scattered ones make way."""
        covered = set(span)
        for kind, fault in list(self.faults.items()):
            self._keep(kind, [item for item in fault.items if item.source not in covered])

    def _keep(self, kind: str, items: Sequence[Item]) -> None:
        if len(items) >= self._fewest:
            self.faults[kind] = replace(self.faults[kind], items=tuple(items))
        else:
            del self.faults[kind]
            self._drawn = {group: each for group, each in self._drawn.items() if each != kind}
            self.failures[kind] += 1


def _assemble(table: CleanTable, faults: Mapping[str, Fault]) -> DirtyTable:
    content = table.layout.content
    items = [item for fault in faults.values() for item in fault.items]
    sources = {item.source for item in items}
    sound = [n for n in range(len(table.rows)) if n not in sources]
    size = len(sound) + sum(len(item.shown) for item in items)
    ids = iter(table.rng.sample(range(1, size + 1), size))
    places = {next(ids): n for n in sound}
    rows = {id: table.rows[n] for id, n in places.items()}

    def answer(item: Item) -> Answer:
        shown = {next(ids): row for row in item.shown}
        rows.update(shown)
        true = None if item.source is None else content(table.rows[item.source])
        return Answer(tuple(shown), tuple(map(content, item.shown)), true)

    answers = {kind: list(map(answer, fault.items)) for kind, fault in faults.items()}
    exceptions = frozenset(id for id, n in places.items() if n in table.exceptions)
    held = _held(table, items, sound) if table.layout.schema.held else []
    return DirtyTable(dict(sorted(rows.items())), held, dict(faults), answers, exceptions)


def _held(table: CleanTable, items: Sequence[Item], sound: Sequence[int]) -> list[Row]:
    """The lost rows, among more that were voided, and some that were loaded after all."""
    lost = [table.rows[item.source] for item in items if item.source is not None and not item.shown]
    loaded = {item.shown[0] for item in items if item.source is None}
    voided = [row for row in table.spare if row not in loaded]
    decoys = table.rng.randint(*_HELD_DECOYS)
    voided = table.rng.sample(voided, min(len(voided), decoys + 2 * len(lost)))
    retried = table.rng.sample(sound, min(len(sound), decoys // 2))
    return sorted([*lost, *voided, *(table.rows[n] for n in retried)], key=sort_key)
