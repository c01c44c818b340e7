"""A gift wholesaler's products with a quarter's sales, from the UCI Online Retail data."""

from functools import cache

from data_cleaning_env.tasks.merge.domains.domain import (
    Domain,
    Figure,
    Thing,
    Unit,
    distinct,
    figures_of,
    glossary,
)
from data_cleaning_env.tasks.merge.evidence import Precision
from dataops_core.datasets import load


@cache
def _products() -> tuple[Thing, ...]:
    table = load("online_retail", "product_sales")
    return distinct(
        Thing(name, code, market, figures_of(table.columns[4:], figures), float(pack))
        for name, code, market, pack, *figures in table.rows
    )


def _money(name: str, coarse: int, *aliases: str, per_pack: float | None = None) -> Figure:
    units = (Unit("p", 100, 0), Unit("EUR", 1.17, 2), Unit("USD", 1.61, 2), Unit("SEK", 10.35, 1))
    return Figure(name, "GBP", Precision(2), aliases, units, coarse, per_pack)


def _count(name: str, *aliases: str, units: tuple[Unit, ...] = ()) -> Figure:
    return Figure(name, "pcs" if units else "invoices", Precision(0), aliases, units, -1)


_DOZENS = (Unit("doz", 1 / 12, 2), Unit("gross", 1 / 144, 3))

PRODUCTS = Domain(
    thing="product",
    load=_products,
    twins="another colour, size, letter or design",
    settings=(
        "We sell giftware to shops, and every department has kept its own product list with the "
        "quarter's figures. The buyers need one list for the range review.",
        "Our stock codes were lost in a system move. Before new ones are issued, we need to know "
        "which lines in the old exports are the same product.",
        "The auditors have asked for one product table for the first quarter, and we have several.",
    ),
    leads=("catalogue", "range_book", "stock_file"),
    sources=("webshop", "warehouse", "accounts", "legacy", "sales_reps", "marketplace", "buying"),
    offices=("London", "Bristol", "Dublin", "Lille", "Malmo", "Newark"),
    figures=(
        _money("price_gbp", 1, "price", "usual_price", per_pack=1),
        _money("top_price_gbp", 1, "top_price", "max_price", per_pack=1),
        _money("revenue_gbp", -1, "revenue", "sales_value", "turnover"),
        _count("units_sold", "sold", "qty_sold", "volume", units=_DOZENS),
        _count("largest_order", "max_qty", "biggest_order", units=_DOZENS),
        _count("orders", "invoices", "n_orders"),
    ),
    category=("export_market", "market", "territory", "mkt"),
    portion="pack_size",
    widths=(16, 22),
    abbreviations=glossary(
        """with=W/, and=&, pink=PNK, blue=BLU, white=WHT, black=BLK, green=GRN, silver=SLV,
        small=SML, large=LGE, heart=HRT, glass=GLS, vintage=VINT, design=DES, flower=FLWR,
        retrospot=RSPOT, metal=MTL, candle=CNDL, hanging=HNG, christmas=CHR, holder=HLDR,
        decoration=DEC, polkadot=PDOT, necklace=NECK, bracelet=BRAC, garden=GDN, paper=PPR,
        pack=PK, assorted=ASSTD, earrings=EARR, crystal=CRYS, wooden=WDN, cushion=CUSH,
        ceramic=CER, butterfly=BFLY, birthday=BDAY, chocolate=CHOC, bottle=BTL, box=BX, cover=CVR"""
    ),
    own_terms=glossary(
        """christmas=XMAS, t light=TEALIGHT, polkadot=DOTTY, small=PETITE, large=BIG,
        hot water bottle=HWB, union jack=UJ, decoration=ORNAMENT, vintage=OLD-STYLE, bag=TOTE,
        mug=BEAKER, sign=PLAQUE, holder=STAND, set=KIT, box=CARTON, assorted=MIXED"""
    ),
    filler=("design", "set", "pack", "assorted", "with", "in"),
)
