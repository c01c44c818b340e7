"""The top of a warehouse: each stream's weekly totals, the marts that join them, and the report."""

from dataclasses import replace

from pipeline_debug_env.pipeline import Column
from pipeline_debug_env.warehouse.calendar import LAST_CLOSED_DAY
from pipeline_debug_env.warehouse.formulas import (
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
from pipeline_debug_env.warehouse.models import Match, Model, Output, carried
from pipeline_debug_env.warehouse.site import STATUS, WEEK, Flow, Site
from pipeline_debug_env.warehouse.vocabulary import Stream


def _dollars(name: str, formula: Formula, meaning: str = "US dollars") -> Output:
    return Output(Column(name, "REAL", required=True), formula, meaning)


def _count_name(stream: Stream) -> str:
    return f"{stream.noun}_count"


def totals(site: Site, flow: Flow, keeps: tuple[Condition, ...], daily: bool) -> list[Model]:
    """A stream's totals for each segment and closed week, summed at once or by way of days."""
    stream, calendar = flow.stream, site.calendar
    segment = Output(Column(site.domain.segment, "TEXT", required=True))
    count = Column(_count_name(stream), "INTEGER", required=True)
    largest = f"largest_{stream.noun}"
    words = stream.figure.replace("_", " ").capitalize()
    measures = (
        Output(count, Formula(Aggregate("count"))),
        _dollars(largest, Formula(Aggregate("max", stream.amount))),
        _dollars(stream.figure, Formula(Aggregate("sum", stream.amount))),
    )
    models = []
    if daily:
        detail = site.rng.choice(((), (STATUS,), (stream.item.name,)))
        keys = [segment, *(Output(Column(name, "TEXT", True)) for name in (stream.date, *detail))]
        models.append(
            Model(
                name=f"agg_{stream.entity}_daily",
                purpose=f"{words} by day.",
                grain=tuple(key.name for key in keys),
                inputs=(flow.model.name,),
                outputs=(*keys, *measures),
                keeps=keeps,
            )
        )
        keeps = ()
        measures = (
            Output(count, Formula(Aggregate("sum", count.name))),
            _dollars(largest, Formula(Aggregate("max", largest))),
            _dollars(stream.figure, Formula(Aggregate("sum", stream.figure))),
        )
    first = site.rng.choice(((">=", 0), (">", -1)))
    last = site.rng.choice((("<=", LAST_CLOSED_DAY), ("<", LAST_CLOSED_DAY + 1)))
    closed = (Compare(stream.date, operator, calendar.day(day)) for operator, day in (first, last))
    week = Output(Column(WEEK, "TEXT", required=True), of(stream.date, AS_WEEK))
    weekly = Model(
        name=f"agg_{stream.entity}_weekly",
        purpose=f"{words} for the two closed weeks.",
        grain=(segment.name, WEEK),
        inputs=(models[0].name if daily else flow.model.name,),
        outputs=(segment, week, *measures),
        keeps=(*keeps, *closed),
    )
    return [*models, weekly]


def marts(site: Site, weeklies: list[tuple[Stream, Model]], chained: bool) -> list[Model]:
    """Joins the streams' totals into the headline figure: in one mart, or in two."""
    (income, base), *others = weeklies
    figure, headline = income.figure, site.domain.headline
    stages = [(headline, others)]
    if chained:
        stages = [(f"after_{others[0][0].figure}", others[:1]), (headline, others[1:])]
    models = []
    for result, joined in stages:
        keys = tuple((name, name) for name in base.grain)
        parts = [(stream, Ref(stream.figure, model.name, fallback=0.0)) for stream, model in joined]
        steps = (Arithmetic(stream.sign, part) for stream, part in parts)
        base = Model(
            name=f"mart_{result}",
            purpose=f"The weekly totals that make up `{result}`, side by side.",
            grain=base.grain,
            inputs=(base.name,),
            outputs=carried(
                tuple(each for each in base.columns if each.name != f"largest_{income.noun}"),
                *(_dollars(stream.figure, Formula(part)) for stream, part in parts),
                _dollars(result, of(figure, *steps)),
            ),
            matches=tuple(Match(model.name, stream.entity, keys) for stream, model in joined),
        )
        figure = result
        models.append(base)
    return models


def report(site: Site, base: Model, stream: Stream, figure: str) -> Model:
    kept = (*base.grain, _count_name(stream), figure)
    running = Formula(Window("sum", site.domain.segment, (WEEK,), figure))
    each = of(figure, Arithmetic("/", Ref(_count_name(stream))))
    return Model(
        name=f"rpt_weekly_{figure}",
        purpose=f"The weekly {figure.replace('_', ' ')} report, which must agree with the ledger.",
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
