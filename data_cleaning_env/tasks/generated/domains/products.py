"""A wholesaler's catalogue, put together from its suppliers' feeds."""

import operator

from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary, Formula
from data_cleaning_env.tasks.generated.domain import Domain
from data_cleaning_env.tasks.generated.draft import ColumnValues
from data_cleaning_env.tasks.generated.forms import Category, Code, Date, Number, Text
from data_cleaning_env.tasks.generated.sampler import Sampler, looked_up, percent_of, written
from data_cleaning_env.tasks.generated.words import CATEGORIES, COUNTRIES, GOODS

_ITEM_NO = Code("IT-#######")
_BARCODE = Code("#" * 12)
_SUPPLIER_NO = Code("S-####")
_TRADES = ("& Sons", "Trading", "Wholesale", "Imports", "& Partners", "Works")
_RANGES = ("Classic", "Compact", "Deluxe", "Everyday", "Premium", "Nordic", "Élite", "Urban")
_COLOUR = Category(("Black", "White", "Forest Green", "Navy Blue", "Crimson", "Light Grey"))
_CUSTOMS_NO = Code("#" * 14)
_LISTED = Date("2019-01-01", "2024-12-31")
_FEED = Category(("erp", "supplier portal", "buyer sheet"))

_DICTIONARY = Dictionary(
    entity="product",
    key=("barcode",),
    columns=(
        Column("item_no", _ITEM_NO, surrogate=True),
        Column("barcode", _BARCODE),
        Column("name", Text(), "Products of different suppliers may share one."),
        Column("category", Category(CATEGORIES)),
        Column("colour", _COLOUR, optional=True),
        Column("supplier_no", _SUPPLIER_NO),
        Column("supplier", Text(), follows="supplier_no"),
        Column(
            "origin", Category(COUNTRIES), "The supplier's ISO country code.", follows="supplier_no"
        ),
        Column("weight", Number("0.05", "25.00", 2, "kg")),
        Column("cost", Number("2.50", "240.00", 2, "EUR"), "What the supplier charges."),
        Column("markup", Number("0.50", "200.00", 2, "EUR")),
        Column(
            "list_price", Number("3.00", "440.00", 2, "EUR"), formula=Formula("cost", "+", "markup")
        ),
        Column("in_stock", Number("0", "90000"), "Units. A container load is rare, but real."),
        Column(
            "import_licence", _CUSTOMS_NO, "Issued for each product that needs one.", optional=True
        ),
        Column("listed_on", _LISTED),
        Column("feed", _FEED, source=True),
    ),
)


def _make(draw: Sampler) -> ColumnValues:
    firms = draw.groups(300)
    names = map("{} {}".format, firms.last_names(), firms.among(_TRADES))
    supplied_by = draw.integers(0, firms.size - 1)
    goods = draw.among(GOODS)
    costs = percent_of([good.usual_cents for good in goods], draw.integers(45, 75))
    markups = percent_of(costs, draw.integers(25, 80))
    return {
        "item_no": draw.codes(_ITEM_NO),
        "barcode": draw.codes(_BARCODE, zeros=True),
        "name": [
            f"{line} {good.name}" for line, good in zip(draw.among(_RANGES), goods, strict=True)
        ],
        "category": [good.category for good in goods],
        "colour": draw.with_blanks(draw.choices(_COLOUR), 0.25),
        "supplier_no": looked_up(firms.codes(_SUPPLIER_NO), supplied_by),
        "supplier": looked_up(list(names), supplied_by),
        "origin": looked_up(firms.among(COUNTRIES), supplied_by),
        "weight": written(
            percent_of([good.usual_grams // 10 for good in goods], draw.integers(70, 140)), 2
        ),
        "cost": written(costs, 2),
        "markup": written(markups, 2),
        "list_price": written(map(operator.add, costs, markups), 2),
        "in_stock": written(draw.with_rare_large(draw.skewed(0, 1_500), 30_000, 90_000)),
        "import_licence": draw.with_blanks(draw.codes(_CUSTOMS_NO), 0.4),
        "listed_on": draw.dates(_LISTED),
        "feed": draw.choices(_FEED),
    }


DOMAIN = Domain("the product catalogue of a wholesaler", _DICTIONARY, _make)
