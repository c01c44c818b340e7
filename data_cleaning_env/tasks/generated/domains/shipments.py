"""A freight forwarder's consignments."""

import operator

from data_cleaning_env.tasks.generated.addresses import ADDRESS, address_columns
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary, Formula
from data_cleaning_env.tasks.generated.domain import Domain
from data_cleaning_env.tasks.generated.draft import ColumnValues
from data_cleaning_env.tasks.generated.forms import Category, Code, Date, Number, Text
from data_cleaning_env.tasks.generated.sampler import Sampler, looked_up, written

_WAYBILL = Code("###-########")
_PERIOD = Date("2021-01-01", "2023-12-31")
_HAULIER_NO = Code("H/###")
_TRADES = ("& Söhne", "Freight", "& Frères", "Haulage", "Cargo Lines")
_SERVICE = Category(("Economy", "Next Day", "Refrigerated", "Dangerous Goods", "Pick & Pack"))
_CUSTOMS_REF = Code("#" * 14)
_DEPOT = Category(("harbour", "airport", "rail yard", "partner depot"))

_DICTIONARY = Dictionary(
    entity="consignment",
    key=("waybill",),
    columns=(
        Column("waybill", _WAYBILL),
        Column("collected_on", _PERIOD),
        Column("consignee", Text(), "The full name of who signs for it."),
        *ADDRESS,
        Column("haulier_no", _HAULIER_NO),
        Column("haulier", Text(), follows="haulier_no"),
        Column("service", _SERVICE),
        Column(
            "gross_weight",
            Number("6.0", "4000.0", 1, "kg"),
            "Now and then a whole machine is sent.",
        ),
        Column("tare", Number("0.5", "60.0", 1, "kg"), "The packing alone."),
        Column(
            "net_weight",
            Number("1.0", "4000.0", 1, "kg"),
            formula=Formula("gross_weight", "-", "tare"),
        ),
        Column("distance", Number("15", "12000", 0, "km")),
        Column("delivered_on", _PERIOD, not_before="collected_on", optional=True),
        Column("customs_ref", _CUSTOMS_REF, "For a consignment that was declared.", optional=True),
        Column("depot", _DEPOT, source=True),
    ),
)


def _make(draw: Sampler) -> ColumnValues:
    hauliers = draw.groups(60)
    names = map("{} {}".format, hauliers.last_names(), hauliers.among(_TRADES))
    carried_by = draw.integers(0, hauliers.size - 1)
    collected, delivered = draw.start_and_end(_PERIOD, 21)
    nets, tares = draw.with_rare_large(draw.skewed(55, 2_000), 20_000, 39_000), draw.skewed(5, 250)
    return {
        "waybill": draw.codes(_WAYBILL),
        "collected_on": collected,
        "consignee": draw.full_names(),
        **address_columns(draw.places()),
        "haulier_no": looked_up(hauliers.codes(_HAULIER_NO), carried_by),
        "haulier": looked_up(list(names), carried_by),
        "service": draw.choices(_SERVICE),
        "gross_weight": written(map(operator.add, nets, tares), 1),
        "tare": written(tares, 1),
        "net_weight": written(nets, 1),
        "distance": written(draw.skewed(15, 9_000)),
        "delivered_on": draw.with_blanks(delivered, 0.15),
        "customs_ref": draw.with_blanks(draw.codes(_CUSTOMS_REF), 0.35),
        "depot": draw.choices(_DEPOT),
    }


DOMAIN = Domain("the consignment register of a freight forwarder", _DICTIONARY, _make)
