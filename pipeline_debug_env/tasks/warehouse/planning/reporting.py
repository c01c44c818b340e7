"""The top of a warehouse: each stream's weekly totals, the marts that join them, and the report."""

from collections.abc import Sequence
from dataclasses import replace

from pipeline_debug_env.dag.pipeline import Column
from pipeline_debug_env.tasks.warehouse.parts.builder import STATUS, WEEK, Builder, Flow
from pipeline_debug_env.tasks.warehouse.parts.calendar import LAST_CLOSED_DAY
from pipeline_debug_env.tasks.warehouse.parts.formulas import (
    AS_WEEK,
    Aggregate,
    Arithmetic,
    Compare,
    Condition,
    Formula,
    Ref,
    Window,
    of,
)
from pipeline_debug_env.tasks.warehouse.parts.models import Match, Model, Output, carried
from pipeline_debug_env.tasks.warehouse.parts.vocabulary import Events
from pipeline_debug_env.tasks.warehouse.planning.rules import percentage


def _dollars(name: str, formula: Formula, meaning: str = "US dollars") -> Output:
    return Output(Column(name, "REAL", required=True), formula, meaning)


def _count_name(stream: Events) -> str:
    return f"{stream.noun}_count"


def totals(
    builder: Builder, flow: Flow, keeps: tuple[Condition, ...], in_two_steps: bool
) -> list[Model]:
    """A stream's totals for each segment and closed week, summed at once or from finer ones."""
    stream = flow.stream
    words = stream.figure.replace("_", " ").capitalize()
    segment, day = _key(builder.domain.segment), _key(stream.date)
    week = replace(_key(WEEK), formula=of(stream.date, AS_WEEK))
    closed = _closed_weeks(builder, stream)
    events = flow.model.name

    def aggregate(suffix: str, table: str, keys: list[Output], *keeps: Condition) -> Model:
        grain = tuple(key.name for key in keys)
        outputs = (*keys, *_measures(stream, of_events=table == events))
        purpose = f"{words} by {' and '.join(grain)}."
        return Model(
            f"agg_{stream.entity}_{suffix}", purpose, grain, (table,), outputs, keeps=keeps
        )

    if not in_two_steps:
        return [aggregate("weekly", events, [segment, week], *keeps, *closed)]
    detail = _key(builder.rng.choice((STATUS, stream.party.name, stream.item.name)))
    if builder.chance(0.3):
        daily = aggregate("daily", events, [segment, day], *keeps)
        return [daily, aggregate("totals", daily.name, [segment, week], *closed)]
    weekly = aggregate("weekly", events, [segment, week, detail], *keeps, *closed)
    return [weekly, aggregate("totals", weekly.name, [segment, _key(WEEK)])]


def _key(name: str) -> Output:
    return Output(Column(name, "TEXT", required=True))


def _measures(stream: Events, of_events: bool) -> list[Output]:
    """The same four columns, from events or from finer totals of them."""
    count, largest = _count_name(stream), f"largest_{stream.noun}"
    counted = Aggregate("count") if of_events else Aggregate("sum", count)
    return [
        Output(Column(count, "INTEGER", required=True), Formula(counted)),
        Output(Column(stream.quantity, "INTEGER"), Formula(Aggregate("sum", stream.quantity))),
        _dollars(largest, Formula(Aggregate("max", stream.amount if of_events else largest))),
        _dollars(
            stream.figure, Formula(Aggregate("sum", stream.amount if of_events else stream.figure))
        ),
    ]


def _closed_weeks(builder: Builder, stream: Events) -> list[Compare]:
    first = builder.rng.choice(((">=", 0), (">", -1)))
    last = builder.rng.choice((("<=", LAST_CLOSED_DAY), ("<", LAST_CLOSED_DAY + 1)))
    return [Compare(stream.date, test, builder.calendar.day(day)) for test, day in (first, last)]


def marts(builder: Builder, weeklies: Sequence[tuple[Events, Model]], chained: bool) -> list[Model]:
    """Joins the streams' totals into the headline figure: in one mart, or in two."""
    (income, base), *others = weeklies
    figure, headline = income.figure, builder.domain.headline
    stages = [(headline, others)]
    if chained:
        stages = [(f"after_{others[0][0].figure}", others[:1]), (headline, others[1:])]
    models: list[Model] = []
    for result, joined in stages:
        keys = tuple((name, name) for name in base.grain)
        parts = [(stream, Ref(stream.figure, model.name, fallback=0.0)) for stream, model in joined]
        steps = [Arithmetic(stream.sign, part) for stream, part in parts]
        meaning = "US dollars"
        if not models and builder.chance(0.7):
            steps.insert(0, percentage(builder, "-"))
            meaning += ", after the provision for bad debts"
        base = Model(
            name=f"mart_{result}",
            purpose=f"The weekly totals that make up `{result}`, side by side.",
            grain=base.grain,
            inputs=(base.name,),
            outputs=carried(
                tuple(each for each in base.columns if each.name != f"largest_{income.noun}"),
                *(_dollars(stream.figure, Formula(part)) for stream, part in parts),
                _dollars(result, of(figure, *steps), meaning),
            ),
            matches=tuple(Match(model.name, stream.entity, keys) for stream, model in joined),
        )
        figure = result
        models.append(base)
    return models


def report(builder: Builder, base: Model, stream: Events, figure: str) -> Model:
    kept = (*base.grain, _count_name(stream), figure)
    running = Formula(Window("sum", builder.domain.segment, (WEEK,), figure))
    each = of(figure, Arithmetic("/", Ref(_count_name(stream))))
    return Model(
        name=f"rpt_weekly_{figure}",
        purpose=f"The weekly report of `{figure}`, which finance checks against its ledger.",
        grain=base.grain,
        inputs=(base.name,),
        outputs=carried(
            tuple(column for column in base.columns if column.name in kept),
            _dollars(f"per_{stream.noun}", each),
            _dollars("to_date", running),
        ),
    )


def as_fact(flow: Flow) -> Model:
    """The last model of a stream's events, under the name that analysts query it by."""
    return replace(flow.model, name=f"fct_{flow.stream.entity}")
