"""The tables that events are matched to: rates by key, exchange rates, lists and adjustments."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any

from pipeline_debug_env.dag.pipeline import Column
from pipeline_debug_env.tasks.warehouse.parts.builder import (
    Builder,
    Flow,
    Spec,
    key_field,
    label_field,
)
from pipeline_debug_env.tasks.warehouse.parts.calendar import FIRST_DAY, TODAY
from pipeline_debug_env.tasks.warehouse.parts.formulas import of
from pipeline_debug_env.tasks.warehouse.parts.models import Model, Output, Pick, carried
from pipeline_debug_env.tasks.warehouse.parts.sources import Columns, Field, Source, cents
from pipeline_debug_env.tasks.warehouse.parts.vocabulary import Key, Label, Lookup
from pipeline_debug_env.tasks.warehouse.planning import encodings
from pipeline_debug_env.tasks.warehouse.planning.encodings import Encoding

_CENTS_PER_UNIT = {"CAD": 74, "EUR": 108, "GBP": 127}
CURRENCY = Field("currency", "TEXT", "category", allowed=tuple(_CENTS_PER_UNIT))
RATE_DATE = "rate_date"
# How each of the two quotes turns an amount into dollars.
RATE_OPERATORS = {"close_rate": "*", "quote_rate": "/"}

_VERSION = "version"
_SYNCED = "_synced_on"
_REASON = Label("reason", ("audit", "customer_request", "month_end", "system"))


def _synced(builder: Builder) -> Field:
    bounds = builder.calendar.day(TODAY - 365), builder.calendar.day(TODAY)
    return Field(_SYNCED, "TEXT", "synced", bounds=bounds)


@dataclass(frozen=True, slots=True)
class _Rates:
    """A lookup's source. Its true rates are in hundredths."""

    builder: Builder
    lookup: Lookup
    key: Encoding
    rate: Encoding
    # Whether every key has a row, in which case a rate may be missing instead.
    complete: bool
    # Whether a key has a row in every segment, and not only in the one that looks after it.
    by_segment: bool
    versioned: bool

    @property
    def listed(self) -> int:
        keys = len(self.builder.values_of(self.lookup.key))
        return keys if self.complete else keys * 3 // 4

    def source(self) -> Source:
        lookup, segment = self.lookup, self.builder.domain.segment
        version = [Field(_VERSION, "INTEGER", "id", bounds=(1, 2))] * self.versioned
        return Source(
            name=f"raw_{lookup.entity}",
            purpose=lookup.purpose,
            grain=(lookup.key.name, *[segment] * self.by_segment, *[_VERSION] * self.versioned),
            fields=(
                self.key.field,
                Field(
                    segment,
                    "TEXT",
                    "key" if self.by_segment else "note",
                    allowed=self.builder.segments,
                ),
                label_field(lookup.label),
                replace(self.rate.field, required=not self.complete),
                *version,
                _synced(self.builder),
            ),
            manifest=self.listed,
            draw=self._draw,
        )

    def _draw(self, rng: Random) -> Columns:
        lookup, builder = self.lookup, self.builder
        rows = [
            (key, segment, version)
            for key in sorted(rng.sample(builder.values_of(lookup.key), self.listed))
            for segment in (builder.segments if self.by_segment else [rng.choice(builder.segments)])
            for version in ((1, 2) if self.versioned and rng.random() < 0.4 else (1,))
        ]
        keys, segments, versions = map(list, zip(*rows, strict=True))
        rates: list[Any] = cents(rng, lookup.bounds, len(rows))
        if lookup.unit == "percent":
            rates = [rate // 100 * 100 for rate in rates]
        if self.complete:
            rates = [None if rng.random() < 0.2 else rate for rate in rates]
        return {
            lookup.key.name: self.key.send(keys),
            builder.domain.segment: segments,
            lookup.label.name: rng.choices(lookup.label.values, k=len(rows)),
            lookup.column: self.rate.send(rates),
            _VERSION: versions,
            _SYNCED: [builder.calendar.day(TODAY)] * len(rows),
        }


def rate_table(builder: Builder, lookup: Lookup) -> list[Spec]:
    """A lookup's nodes: its source alone, or with a model that stages it or picks a version."""
    if lookup not in builder.rate_tables:
        builder.rate_tables[lookup] = _design_rate_table(builder, lookup)
    return builder.rate_tables[lookup]


def is_complete(nodes: list[Spec], lookup: Lookup) -> bool:
    """Whether every key has a row in the lookup, so that an inner join loses nothing."""
    return not next(column.required for column in nodes[0].columns if column.name == lookup.column)


def _design_rate_table(builder: Builder, lookup: Lookup) -> list[Spec]:
    shape = builder.rng.choice(("plain", "plain", "staged", "versioned"))
    unit, small_unit = (
        ("percent", "basis points") if lookup.unit == "percent" else ("US dollars", "US cents")
    )
    key = Encoding(key_field(lookup.key))
    rate = encodings.in_units(lookup.column, unit, lookup.bounds)
    if shape == "staged":
        key = encodings.reference(builder, lookup.key)
        rate = encodings.in_hundredths(builder, lookup.column, small_unit, lookup.bounds)
    elif lookup.unit == "percent" and builder.chance(0.6):
        rate = Encoding(replace(rate.field, type="INTEGER"), lambda hundredths: hundredths // 100)
    by_segment = len(builder.segments) > 1 and builder.chance(0.4)
    source = _Rates(
        builder, lookup, key, rate, builder.chance(0.45), by_segment, shape == "versioned"
    ).source()
    if shape == "plain":
        return [source]
    columns = tuple(column for column in source.columns if column.name != _SYNCED)
    grain = tuple(name for name in source.grain if name != _VERSION)
    model = Model(f"dim_{lookup.entity}", lookup.purpose, grain, (source.name,), carried(columns))
    if shape == "versioned":
        newest = builder.chance(0.7)
        terms = "The terms in force apply." if newest else "The terms first agreed still apply."
        pick = Pick((_VERSION,), "rank" if builder.chance(0.4) else "row_number", newest)
        return [source, replace(model, purpose=f"{model.purpose} {terms}", pick=pick)]
    staged = carried(
        columns,
        Output(
            Column(key.field.name, "TEXT", True),
            of(key.field.name, *key.read) if key.read else None,
        ),
        Output(Column(lookup.column, "REAL"), of(lookup.column, *rate.read), unit),
    )
    return [source, replace(model, outputs=staged)]


def exchange_rates(builder: Builder) -> Source:
    return builder.shared_source("exchange_rates", lambda: _design_exchange_rates(builder))


def _design_exchange_rates(builder: Builder) -> Source:
    daily = builder.chance(0.5)
    days = [builder.calendar.day(day) for day in (range(FIRST_DAY, TODAY) if daily else [0])]
    rows = [(day, currency) for day in days for currency in CURRENCY.allowed]
    direct, inverse = RATE_OPERATORS

    def draw(rng: Random) -> Columns:
        rates = [
            (_CENTS_PER_UNIT[name] * 100 + rng.randint(-150, 150)) / 10_000 for _, name in rows
        ]
        return {
            RATE_DATE: [day for day, _ in rows],
            CURRENCY.name: [name for _, name in rows],
            direct: rates,
            inverse: [round(1 / rate, 4) for rate in rates],
            _SYNCED: [builder.calendar.day(TODAY)] * len(rows),
        }

    fields = (
        CURRENCY,
        Field(direct, "REAL", "measure", "US dollars for one unit", bounds=(0.5, 2)),
        Field(inverse, "REAL", "measure", "units for one US dollar", bounds=(0.5, 2)),
    )
    name = "raw_exchange_rates"
    if daily:
        day = Field(RATE_DATE, "TEXT", "time", bounds=(days[0], days[-1]))
        purpose, grain = "The bank's exchange rates for every day.", (RATE_DATE, CURRENCY.name)
        return Source(name, purpose, grain, (day, *fields), len(days), draw)
    fixed_on = Field(RATE_DATE, "TEXT", "note", "the day that the rate was fixed")
    purpose = "The exchange rates of the current budget."
    return Source(
        name, purpose, (CURRENCY.name,), (*fields, fixed_on, _synced(builder)), len(rows), draw
    )


def exclusion_list(builder: Builder, entity: str, purpose: str, key: Key) -> Source:
    """A short list of keys, kept by hand. In some, an entry is made before its key is known."""
    return builder.shared_source(
        entity, lambda: _design_exclusion_list(builder, entity, purpose, key)
    )


def _design_exclusion_list(builder: Builder, entity: str, purpose: str, key: Key) -> Source:
    entries, pending = 4, builder.chance(0.55)
    values = builder.values_of(key)

    def draw(rng: Random) -> Columns:
        keys: list[str | None] = list(rng.sample(values, entries))
        if pending:
            keys[rng.randrange(entries)] = None
        return {
            "entry_id": range(1, entries + 1),
            key.name: keys,
            _REASON.name: rng.choices(_REASON.values, k=entries),
            _SYNCED: [builder.calendar.day(TODAY)] * entries,
        }

    listed = key_field(key)
    if pending:
        listed = replace(listed, required=False, meaning="missing until it is identified")
    fields = Field("entry_id", "INTEGER", "id"), listed, label_field(_REASON), _synced(builder)
    return Source(f"raw_{entity}", purpose, ("entry_id",), fields, entries, draw)


def valuations(flow: Flow, covering: tuple[str, ...]) -> Source:
    """Finance's own amounts for a fifth of the flow's events, and for all those in `covering`."""
    stream = flow.stream
    others = [key for key in flow.ids if key not in covering]
    count = len(covering) + len(flow.ids) // 5

    def draw(rng: Random) -> Columns:
        return {
            stream.key: sorted([*covering, *rng.sample(others, count - len(covering))]),
            _REASON.name: rng.choices(_REASON.values, k=count),
            "valuation": [amount / 100 for amount in cents(rng, stream.dollars, count)],
        }

    amount = Field(
        "valuation", "REAL", "measure", "in the export's currency", bounds=stream.dollars
    )
    fields = flow.id_field(), label_field(_REASON), amount
    purpose = f"What finance holds some {stream.words} to be worth."
    return Source(
        f"raw_{flow.scoped(stream.noun)}_valuations", purpose, (stream.key,), fields, count, draw
    )
