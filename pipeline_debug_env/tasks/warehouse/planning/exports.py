"""One system's export of a stream's events, and the staging model that reads it."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any, Literal

from pipeline_debug_env.dag.pipeline import Column
from pipeline_debug_env.tasks.warehouse.parts.builder import LOADED, STATUS, Builder, label_field
from pipeline_debug_env.tasks.warehouse.parts.calendar import DAY, FIRST_DAY, TODAY, WEEK_STARTS
from pipeline_debug_env.tasks.warehouse.parts.formulas import Compare, Formula, of
from pipeline_debug_env.tasks.warehouse.parts.models import Model, Output
from pipeline_debug_env.tasks.warehouse.parts.sources import Columns, Field, Source, cents
from pipeline_debug_env.tasks.warehouse.parts.vocabulary import Events
from pipeline_debug_env.tasks.warehouse.planning import encodings, lookups
from pipeline_debug_env.tasks.warehouse.planning.encodings import Encoding

# What an export needs beyond staging.
Quirk = Literal["versions", "currencies", "valuations"]

REVISION = "revision"
MOST_UNITS = 9
_LOAD_DELAYS = (0, 0, 0, 1, 1, 1, 1, 2, 3, 4, 5, 6)
_FLAG = "flag"
_FLAGS = ("is_deleted", "is_archived", "is_hidden")
_WITHDRAWN = "1 once the event is withdrawn"
_TIDIED = "1 once the event has left the live system, though it still stands"


def event_columns(builder: Builder, stream: Events) -> tuple[Column, ...]:
    """The columns that every feed of a stream ends with."""
    texts = (
        stream.key,
        builder.domain.segment,
        stream.date,
        stream.party.name,
        stream.item.name,
        STATUS,
    )
    return (
        *(Column(name, "TEXT", required=True) for name in texts),
        Column(stream.label.name, "TEXT"),
        Column(stream.quantity, "INTEGER", required=True),
        Column(stream.amount, "REAL", required=True),
        Column(LOADED, "TEXT", required=True),
    )


@dataclass(frozen=True, slots=True)
class Export:
    builder: Builder
    stream: Events
    segment: str
    system: str
    ids: tuple[str, ...]
    # The events that have no amount yet.
    unbilled: tuple[str, ...]
    amends_same_day: bool
    # By the column's name in staging.
    encodings: dict[str, Encoding]

    @classmethod
    def design(cls, builder: Builder, stream: Events, segment: str, quirks: set[Quirk]) -> "Export":
        rng, calendar = builder.rng, builder.calendar
        first = (builder.segments.index(segment) + 10) * 10_000 + rng.randrange(9_000)
        ids = tuple(f"{stream.noun[0].upper()}{first + n}" for n in range(rng.randint(40, 52)))
        currency = "the billing currency" if "currencies" in quirks else "US dollars"
        amount = encodings.money(
            builder, rng.choice(("amount", "total", "value")), stream.dollars, currency
        )
        gaps = "valuations" in quirks and builder.chance(0.5)
        unbilled = tuple(sorted(rng.sample(ids, 8))) if gaps else ()
        amount = replace(amount, field=replace(amount.field, required=not unbilled))
        status = Field(
            rng.choice((STATUS, "state")), "TEXT", "category", allowed=stream.counted + stream.void
        )
        clock = rng.choice(("created_at", "event_time", "occurred_at"))
        units = rng.choice((stream.quantity, "qty", "units"))
        loaded = calendar.day(FIRST_DAY), calendar.day(TODAY)
        columns = {
            stream.key: Encoding(
                Field(rng.choice(("id", stream.key)), "TEXT", "id", length=len(ids[0]))
            ),
            stream.date: encodings.moment(builder, clock, builder.domain.segments[segment]),
            stream.party.name: encodings.reference(builder, stream.party),
            stream.item.name: encodings.reference(builder, stream.item),
            STATUS: encodings.category(builder, status),
            stream.label.name: encodings.category(builder, label_field(stream.label)),
            stream.quantity: Encoding(Field(units, "INTEGER", "measure", bounds=(1, MOST_UNITS))),
            stream.amount: amount,
            LOADED: Encoding(Field(f"_{LOADED}", "TEXT", "loaded", bounds=loaded), calendar.day),
        }
        if "currencies" in quirks:
            columns[lookups.CURRENCY.name] = Encoding(lookups.CURRENCY)
        same_day = builder.chance(0.55)
        if "versions" in quirks:
            meaning = f"2 for an amendment, loaded on {'the same or ' * same_day}a later day"
            columns[REVISION] = Encoding(Field(REVISION, "INTEGER", "id", meaning, bounds=(1, 2)))
        if builder.chance(0.75):
            flag, meaning = rng.choice(_FLAGS), _WITHDRAWN if builder.chance(0.6) else _TIDIED
            columns[_FLAG] = Encoding(Field(flag, "INTEGER", "flag", meaning, bounds=(0, 1)))
        system = rng.choice(stream.systems)
        return cls(builder, stream, segment, system, ids, unbilled, same_day, columns)

    @property
    def name(self) -> str:
        return f"{self.system}_{self.segment}_{self.stream.entity}"

    @property
    def grain(self) -> tuple[str, ...]:
        return (self.stream.key, REVISION) if REVISION in self.encodings else (self.stream.key,)

    def source(self) -> Source:
        what = self.stream.words.capitalize()
        return Source(
            name=f"raw_{self.name}",
            purpose=f"{what} of the {self.segment} {self.builder.domain.segment}, as {self.system} "
            "exports them each night.",
            grain=tuple(self.encodings[name].field.name for name in self.grain),
            fields=tuple(encoding.field for encoding in self.encodings.values()),
            manifest=len(self.ids),
            draw=self._draw,
        )

    def staging(self) -> Model:
        stream = self.stream
        meanings = {stream.date: "UTC", stream.amount: self.encodings[stream.amount].field.meaning}
        meanings[stream.amount] = meanings[stream.amount].removeprefix("hundredths of ")
        extra = [name for name in (lookups.CURRENCY.name, REVISION) if name in self.encodings]
        columns = [
            *event_columns(self.builder, stream),
            *(self.encodings[n].field.column for n in extra),
        ]
        outputs = []
        for column in columns:
            encoding = self.encodings.get(column.name)
            if encoding is None:
                outputs.append(Output(column, Formula(self.segment)))
            elif encoding.read or encoding.field.name != column.name:
                declared = replace(column, required=column.required and encoding.field.required)
                formula = of(encoding.field.name, *encoding.read)
                outputs.append(Output(declared, formula, meanings.get(column.name, "")))
            else:
                outputs.append(Output(column))
        withdrawn = [
            each.field for each in self.encodings.values() if each.field.meaning == _WITHDRAWN
        ]
        return Model(
            name=f"stg_{self.name}",
            purpose=f"The {self.system} export under our names, units and time zone.",
            grain=self.grain,
            inputs=(f"raw_{self.name}",),
            outputs=tuple(outputs),
            keeps=tuple(Compare(flag.name, "=", 0) for flag in withdrawn),
        )

    def _draw(self, rng: Random) -> Columns:
        events = self._events(rng)
        if REVISION in self.encodings:
            events = self._revised(events, rng)
        return {each.field.name: each.send(events[name]) for name, each in self.encodings.items()}

    def _events(self, rng: Random) -> dict[str, list[Any]]:
        """The true values of one load, by the column's name in staging."""
        stream, count = self.stream, len(self.ids)
        # Some events lie close to each week's end, so that the time zone always matters.
        times = [
            day * DAY + side * rng.randrange(1, 7200) for day in WEEK_STARTS for side in (-1, 1)
        ]
        times += rng.choices(range(FIRST_DAY * DAY, TODAY * DAY), k=count - len(times))
        times.sort()
        delays = rng.choices(_LOAD_DELAYS, k=count)
        amounts = zip(self.ids, cents(rng, stream.dollars, count), strict=True)
        return {
            stream.key: list(self.ids),
            stream.date: times,
            stream.party.name: rng.choices(self.builder.values_of(stream.party), k=count),
            stream.item.name: rng.choices(self.builder.values_of(stream.item), k=count),
            STATUS: rng.choices(stream.counted * 3 + stream.void, k=count),
            stream.label.name: rng.choices(stream.label.values, k=count),
            stream.quantity: rng.choices(range(1, MOST_UNITS + 1), k=count),
            stream.amount: [None if key in self.unbilled else amount for key, amount in amounts],
            LOADED: [
                min(time // DAY + delay, TODAY) for time, delay in zip(times, delays, strict=True)
            ],
            lookups.CURRENCY.name: rng.choices(lookups.CURRENCY.allowed, k=count),
            REVISION: [1] * count,
            _FLAG: rng.choices((0, 0, 0, 0, 0, 0, 1), k=count),
        }

    def _revised(self, events: dict[str, list[Any]], rng: Random) -> dict[str, list[Any]]:
        """A quarter of the events get a second version."""
        count = len(self.ids)
        earlier = [place for place in range(count) if events[LOADED][place] < TODAY]
        places = sorted([*range(count), *rng.sample(earlier, min(count // 4, len(earlier)))])
        events = {name: [values[place] for place in places] for name, values in events.items()}
        for row in range(1, len(places)):
            if places[row] == places[row - 1]:
                events[REVISION][row] = 2
                events[LOADED][row] += rng.choice((0, 0, 1)) if self.amends_same_day else 1
                if events[self.stream.amount][row] is not None:
                    events[self.stream.amount][row] = cents(rng, self.stream.dollars, 1)[0]
        return events
