"""Business rules. Each gives the nodes that apply it to a flow of events, its result last."""

from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from pipeline_debug_env.dag.pipeline import Column
from pipeline_debug_env.tasks.warehouse.parts.builder import (
    LOADED,
    STATUS,
    Builder,
    Flow,
    Spec,
    label_field,
)
from pipeline_debug_env.tasks.warehouse.parts.formulas import (
    Aggregate,
    Arithmetic,
    Cap,
    Compare,
    Condition,
    Formula,
    NotListed,
    OneOf,
    Ref,
    Window,
    Within,
    of,
)
from pipeline_debug_env.tasks.warehouse.parts.models import Match, Model, Output
from pipeline_debug_env.tasks.warehouse.parts.sources import Columns, Field, Source, cents
from pipeline_debug_env.tasks.warehouse.parts.vocabulary import Events, Label, Lookup
from pipeline_debug_env.tasks.warehouse.planning import encodings, lookups

Sign = Literal["+", "-"]
GRACE_DAYS = (2, 3, 4, 5)
PERCENTAGES = (3, 5, 8, 10, 12, 15, 20)
LIMITS = (30, 50, 75, 100, 150, 200, 250, 300, 400, 500, 750, 1000, 1500)
THRESHOLDS = (3, 4, 5, 6)


@dataclass(frozen=True, slots=True)
class Rated:
    """Adds or takes a looked-up rate: a percentage of the amount, or dollars for each unit."""

    suffix: str
    purpose: str
    sign: Sign
    lookup: Lookup

    def nodes(self, builder: Builder, flow: Flow) -> list[Spec]:
        lookup, stream = self.lookup, flow.stream
        nodes = lookups.rate_table(builder, lookup)
        table = nodes[-1]
        rate = Ref(lookup.column, table.name, fallback=0)
        if lookup.unit == "dollars":
            step = Arithmetic(self.sign, rate, per_unit_of=stream.quantity)
        else:
            stored = next(column.type for column in table.columns if column.name == lookup.column)
            step = Arithmetic(self.sign, rate, hundred=100.0 if stored == "INTEGER" else 100)
        match = Match(
            table.name,
            lookup.entity.rpartition("_")[2],
            tuple((name, name) for name in table.grain),
            keeps_unmatched=not lookups.is_complete(nodes, lookup) or builder.chance(0.2),
        )
        amount = flow.amount(of(stream.amount, step))
        return [*nodes, flow.next_model(self.suffix, self.purpose, amount, matches=(match,))]


@dataclass(frozen=True, slots=True)
class Tiered:
    """Adds or takes a fixed percentage where the quantity is large, or where it is small."""

    suffix: str
    purpose: str
    sign: Sign
    applies_to: Literal["large", "small"] = "large"

    def nodes(self, builder: Builder, flow: Flow) -> list[Spec]:
        operator = builder.rng.choice((">=", ">") if self.applies_to == "large" else ("<=", "<"))
        where = Compare(flow.stream.quantity, operator, builder.rng.choice(THRESHOLDS))
        step = replace(percentage(builder, self.sign), where=where)
        return [
            flow.next_model(self.suffix, self.purpose, flow.amount(of(flow.stream.amount, step)))
        ]


@dataclass(frozen=True, slots=True)
class Capped:
    suffix: str
    purpose: str

    def nodes(self, builder: Builder, flow: Flow) -> list[Spec]:
        most = flow.stream.dollars[1]
        limit = builder.rng.choice([each for each in LIMITS if most // 8 <= each <= most * 2 // 3])
        amount = flow.amount(of(flow.stream.amount, Cap(limit)))
        return [flow.next_model(self.suffix, self.purpose, amount)]


@dataclass(frozen=True, slots=True)
class FirstTime:
    """Adds or takes a fixed sum on each party's first event, which a window finds."""

    suffix: str
    purpose: str
    sign: Sign

    def nodes(self, builder: Builder, flow: Flow) -> list[Spec]:
        stream = flow.stream
        number = f"{stream.noun}_number"
        ranking: Literal["rank", "row_number"] = "rank" if builder.chance(0.5) else "row_number"
        order = (stream.date, stream.key) if builder.chance(0.7) else (stream.key,)
        position = Formula(Window(ranking, stream.party.name, order))
        numbered = flow.next_model(
            "sequenced",
            f"Gives each {stream.noun} its place among those with its `{stream.party.name}`.",
            Output(Column(number, "INTEGER", required=True), position, "1 for the first"),
        )
        step = Arithmetic(self.sign, builder.rng.choice(PERCENTAGES), where=Compare(number, "=", 1))
        amount = flow.amount(of(stream.amount, step))
        return [numbered, flow.through(numbered).next_model(self.suffix, self.purpose, amount)]


@dataclass(frozen=True, slots=True)
class Excluding:
    """Leaves out the events of the parties on a list."""

    suffix: str
    purpose: str
    entity: str
    list_purpose: str

    def nodes(self, builder: Builder, flow: Flow) -> list[Spec]:
        party = flow.stream.party
        listed = lookups.exclusion_list(builder, self.entity, self.list_purpose, party)
        guarded = not all(field.required for field in listed.fields) or builder.chance(0.2)
        keep = NotListed(party.name, listed.name, guarded)
        return [listed, flow.next_model(self.suffix, self.purpose, keeps=(keep,))]


@dataclass(frozen=True, slots=True)
class Itemised:
    """Adds or takes the total of an event's lines, which have a source of their own."""

    entity: str
    purpose: str
    sign: Sign
    kind: Label

    def nodes(self, builder: Builder, flow: Flow) -> list[Spec]:
        stream = flow.stream
        bounds = stream.dollars[0] // 5 + 1, stream.dollars[0] * 2
        if builder.chance(0.5):
            amount = encodings.in_hundredths(builder, "amount", "US cents", bounds)
        else:
            amount = encodings.in_units("amount", "US dollars", bounds)
        complete = builder.chance(0.4)
        covered = len(flow.ids) if complete else len(flow.ids) // 3
        count = covered * 4 // 3

        def draw(rng: Random) -> Columns:
            events = rng.sample(flow.ids, covered)
            return {
                "line_id": range(1, count + 1),
                stream.key: sorted(events + rng.choices(events, k=count - covered)),
                "units": rng.choices((1, 2, 3), k=count),
                self.kind.name: rng.choices(self.kind.values, k=count),
                "amount": amount.send(cents(rng, bounds, count)),
            }

        name, words = flow.scoped(self.entity), self.entity.replace("_", " ")
        fields = (
            Field("line_id", "INTEGER", "id"),
            flow.id_field(),
            label_field(self.kind),
            Field("units", "INTEGER", "measure", bounds=(1, 3)),
            amount.field,
        )
        each = "one or more" if complete else "any number"
        purpose = f"{words.capitalize()}: each {stream.noun} has {each}."
        lines = Source(f"raw_{name}", purpose, ("line_id",), fields, count, draw)
        total, largest = (Formula(Aggregate(how, "amount"), amount.read) for how in ("sum", "max"))
        totals = Model(
            name=f"int_{name}_totals",
            purpose=f"The {words} of each {stream.noun} that has any.",
            grain=(stream.key,),
            inputs=(lines.name,),
            outputs=(
                Output(Column(stream.key, "TEXT", required=True)),
                Output(Column("line_units", "INTEGER"), Formula(Aggregate("sum", "units"))),
                Output(Column("largest_line", "REAL"), largest, "US dollars"),
                Output(Column("line_total", "REAL", required=True), total, "US dollars"),
            ),
        )
        step = Arithmetic(self.sign, Ref("line_total", totals.name, fallback=0))
        model = flow.next_model(
            "itemised",
            self.purpose,
            flow.amount(of(stream.amount, step)),
            matches=(
                Match(
                    totals.name, "totals", ((stream.key, stream.key),), keeps_unmatched=not complete
                ),
            ),
        )
        return [lines, totals, model]


def percentage(builder: Builder, sign: Sign) -> Arithmetic:
    """A fixed percentage, with either of its two numbers written as the float."""
    percent = builder.rng.choice(PERCENTAGES)
    operand, hundred = builder.rng.choice(((percent, 100.0), (float(percent), 100)))
    return Arithmetic(sign, operand, hundred=hundred)


def recognition(builder: Builder, stream: Events) -> tuple[Condition, ...]:
    """What an event needs in order to count: its status and, in some books, a timely arrival."""
    counted = builder.rng.sample(stream.counted, len(stream.counted) - builder.chance(0.4))
    others = tuple(name for name in stream.counted + stream.void if name not in counted)
    status = OneOf(STATUS, tuple(counted), others)
    if builder.chance(0.6):
        return status, Within(LOADED, builder.rng.choice(GRACE_DAYS), stream.date)
    return (status,)
