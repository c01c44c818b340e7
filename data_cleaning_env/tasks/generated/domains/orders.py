"""A shop's orders, each for one product."""

import operator

from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary, Formula
from data_cleaning_env.tasks.generated.domain import Domain
from data_cleaning_env.tasks.generated.draft import ColumnValues
from data_cleaning_env.tasks.generated.forms import Category, Code, Date, Number, Text
from data_cleaning_env.tasks.generated.sampler import Sampler, looked_up, written
from data_cleaning_env.tasks.generated.words import CATEGORIES, GOODS, PLACES

_ORDER_NO = Code("ORD-#######")
_PERIOD = Date("2023-01-01", "2024-12-31")
_SKU = Code("######")
_STATUS = Category(("Awaiting Payment", "Cancelled", "In Transit", "Delivered", "Returned"))
_NEVER_SHIPPED = _STATUS.values[:2]
_TRACKING = Code("#" * 18)
_CHANNEL = Category(("website", "mobile app", "marketplace", "phone desk"))

_DICTIONARY = Dictionary(
    entity="order",
    key=("order_no",),
    columns=(
        Column("order_no", _ORDER_NO),
        Column("ordered_on", _PERIOD),
        Column("customer", Text(), "Full name."),
        Column("postcode", Code("#####"), "Where it is sent."),
        Column("sku", _SKU, "The product's number in the catalogue."),
        Column("product", Text(), follows="sku"),
        Column("category", Category(CATEGORIES), follows="sku"),
        Column("unit_price", Number("4.00", "390.00", 2, "USD"), follows="sku"),
        Column("quantity", Number("1", "900"), "Trade buyers order by the pallet."),
        Column(
            "total",
            Number("4.00", "351000.00", 2, "USD"),
            formula=Formula("quantity", "*", "unit_price"),
        ),
        Column("status", _STATUS),
        Column("shipped_on", _PERIOD, not_before="ordered_on", optional=True),
        Column("tracking_no", _TRACKING, "The carrier's number, if it gave one.", optional=True),
        Column("channel", _CHANNEL, source=True),
    ),
)


def _make(draw: Sampler) -> ColumnValues:
    catalogue = draw.groups(len(GOODS))
    goods = draw.rng.sample(GOODS, catalogue.size)
    prices = [good.usual_cents + draw.rng.choice((-101, -50, -1, 95, 249)) for good in goods]
    bought = draw.integers(0, catalogue.size - 1)
    quantities = draw.with_rare_large(draw.skewed(1, 8), 200, 900)
    cents = looked_up(prices, bought)
    statuses = draw.among(_STATUS.values, (2, 1, 3, 8, 1))
    ordered, shipped = draw.start_and_end(_PERIOD, 14)

    def once_shipped(values: list[str]) -> list[str]:
        pairs = zip(statuses, values, strict=True)
        return ["" if status in _NEVER_SHIPPED else value for status, value in pairs]

    return {
        "order_no": draw.codes(_ORDER_NO),
        "ordered_on": ordered,
        "customer": draw.full_names(),
        "postcode": [place.postcode for place in draw.among(PLACES)],
        "sku": looked_up(catalogue.codes(_SKU, zeros=True), bought),
        "product": looked_up([good.name for good in goods], bought),
        "category": looked_up([good.category for good in goods], bought),
        "unit_price": written(cents, 2),
        "quantity": written(quantities),
        "total": written(map(operator.mul, quantities, cents), 2),
        "status": statuses,
        "shipped_on": once_shipped(shipped),
        "tracking_no": once_shipped(draw.with_blanks(draw.codes(_TRACKING), 0.1)),
        "channel": draw.choices(_CHANNEL),
    }


DOMAIN = Domain("the order book of an online shop", _DICTIONARY, _make)
