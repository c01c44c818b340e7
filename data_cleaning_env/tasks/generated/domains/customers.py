"""A shop's customers, some of whom share a household."""

from data_cleaning_env.tasks.generated.addresses import ADDRESS, address_columns
from data_cleaning_env.tasks.generated.dictionary import Column, Dictionary
from data_cleaning_env.tasks.generated.domain import Domain
from data_cleaning_env.tasks.generated.draft import ColumnValues
from data_cleaning_env.tasks.generated.forms import Category, Code, Date, Email, Number, Text
from data_cleaning_env.tasks.generated.sampler import Sampler, written

_CUSTOMER_NO = Code("CU-#######")
_PHONE = Code("###-###-####")
_BORN = Date("1935-01-01", "2003-12-31")
_CARD = Code("#" * 16)
_TIER = Category(("Standard", "Silver", "Gold", "Platinum", "Trade Account"))
_JOINED = Date("2022-01-01", "2024-12-31")
_SOURCE = Category(("web shop", "call centre", "store till", "old crm"))

_DICTIONARY = Dictionary(
    entity="customer",
    key=("phone", "date_of_birth"),
    columns=(
        Column("customer_no", _CUSTOMER_NO, surrogate=True),
        Column("first_name", Text()),
        Column("last_name", Text()),
        Column("email", Email(), optional=True),
        Column("phone", _PHONE, "The home number, which a household shares."),
        Column("date_of_birth", _BORN),
        *ADDRESS,
        Column("loyalty_card", _CARD, optional=True),
        Column("tier", _TIER),
        Column("credit_limit", Number("200.00", "15000.00", 2, "EUR")),
        Column(
            "total_spent",
            Number("0.00", "500000.00", 2, "EUR"),
            "Since joining. A few buy in bulk.",
        ),
        Column("joined_on", _JOINED, not_before="date_of_birth"),
        Column("source", _SOURCE, source=True),
    ),
)


def _make(draw: Sampler) -> ColumnValues:
    first_names, last_names = draw.first_names(), draw.last_names()
    phones, births, places = draw.codes(_PHONE), draw.dates(_BORN), draw.places()
    people = draw.some_rows(0.14)
    for one, other in zip(people[::2], people[1::2], strict=False):
        if births[one] != births[other] and first_names[one] != first_names[other]:
            last_names[other], phones[other], places[other] = (
                last_names[one],
                phones[one],
                places[one],
            )
    spent = draw.with_rare_large(draw.skewed(0, 400_000), 9_000_000, 45_000_000)
    return {
        "customer_no": draw.codes(_CUSTOMER_NO),
        "first_name": first_names,
        "last_name": last_names,
        "email": draw.with_blanks(draw.emails(first_names, last_names), 0.15),
        "phone": phones,
        "date_of_birth": births,
        **address_columns(places),
        "loyalty_card": draw.with_blanks(draw.codes(_CARD), 0.3),
        "tier": draw.choices(_TIER),
        "credit_limit": written((5_000 * steps for steps in draw.skewed(4, 300)), 2),
        "total_spent": written(spent, 2),
        "joined_on": draw.dates(_JOINED),
        "source": draw.choices(_SOURCE),
    }


DOMAIN = Domain("the customer list of a retailer", _DICTIONARY, _make)
