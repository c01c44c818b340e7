"""A feed: one system's export, and the models that bring its events to their common form."""

from dataclasses import replace

from pipeline_debug_env.tasks.warehouse.parts.builder import LOADED, Builder, Flow, Spec
from pipeline_debug_env.tasks.warehouse.parts.formulas import Arithmetic, Formula, Ref, of
from pipeline_debug_env.tasks.warehouse.parts.models import Match, Model, Pick
from pipeline_debug_env.tasks.warehouse.parts.vocabulary import Events
from pipeline_debug_env.tasks.warehouse.planning import lookups
from pipeline_debug_env.tasks.warehouse.planning.exports import REVISION, Export, Quirk

# At most how many nodes each quirk takes.
QUIRK_NODES: dict[Quirk, int] = {"versions": 1, "currencies": 2, "valuations": 2}


def feed(
    builder: Builder, stream: Events, segment: str, quirks: set[Quirk]
) -> tuple[list[Spec], Flow]:
    """A feed's nodes, and its events in their common form."""
    export = Export.design(builder, stream, segment, quirks)
    source, staging = export.source(), export.staging()
    specs: list[Spec] = [source, staging]
    flow = Flow(stream, segment, staging, export.ids)
    if "versions" in quirks:
        specs.append(_one_version(builder, flow, export.amends_same_day))
    if "valuations" in quirks:
        specs += _valued(flow.through(specs[-1]), export.unbilled)
    if "currencies" in quirks:
        specs += _converted(builder, flow.through(specs[-1]))
    return specs, flow.through(specs[-1])


def _one_version(builder: Builder, flow: Flow, amends_same_day: bool) -> Model:
    newest = builder.chance(0.65)
    state = "it stands after its amendments" if newest else "first booked, before any amendment"
    order = (
        (LOADED, REVISION)
        if amends_same_day
        else builder.rng.choice(((LOADED,), (LOADED,), (REVISION,)))
    )
    pick = Pick(order, "rank" if builder.chance(0.5) else "row_number", newest)
    return replace(flow.next_model("deduped", f"Each {flow.stream.noun} as {state}."), pick=pick)


def _valued(flow: Flow, unbilled: tuple[str, ...]) -> list[Spec]:
    """Finance's valuations either fill the export's gaps or, if it has none, overrule it."""
    stream = flow.stream
    table = lookups.valuations(flow, covering=unbilled)
    first, second = Ref("valuation", table.name), Ref(stream.amount)
    purpose = "Where finance has restated an amount, theirs stands."
    if unbilled:
        first, second = second, first
        purpose = "Until an amount is billed, finance's valuation stands in for it."
    model = flow.next_model(
        "valued",
        purpose,
        replace(flow.amount(Formula(replace(first, fallback=second))), meaning=""),
        matches=(Match(table.name, "finance", ((stream.key, stream.key),)),),
    )
    return [table, model]


def _converted(builder: Builder, flow: Flow) -> list[Spec]:
    stream, currency = flow.stream, lookups.CURRENCY.name
    rates = lookups.exchange_rates(builder)
    rate = builder.rng.choice(tuple(lookups.RATE_OPERATORS))
    conversion = Arithmetic(lookups.RATE_OPERATORS[rate], Ref(rate, rates.name))
    daily = [(stream.date, lookups.RATE_DATE)] if lookups.RATE_DATE in rates.grain else []
    model = flow.next_model(
        "usd",
        f"Each {stream.noun} in US dollars, at the rate of {'its day' if daily else 'the budget'}.",
        flow.amount(of(stream.amount, conversion)),
        matches=(Match(rates.name, "fx", ((currency, currency), *daily), builder.chance(0.6)),),
    )
    return [rates, model]
