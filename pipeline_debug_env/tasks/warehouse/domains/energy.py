"""An energy supplier: each grid's earnings after solar exports and outages."""

from pipeline_debug_env.tasks.warehouse.parts.vocabulary import Key, Label, Lookup
from pipeline_debug_env.tasks.warehouse.planning.domain import Domain, Stream
from pipeline_debug_env.tasks.warehouse.planning.rules import (
    Capped,
    Excluding,
    FirstTime,
    Itemised,
    Rated,
    Tiered,
)

METER, TARIFF, FEEDER = Key("meter_id"), Key("tariff_code", "TF"), Key("feeder_id", "FD")

_FUEL = Label("mix", ("green", "nuclear", "standard"))
RELIEF = Lookup(
    "hardship_relief",
    "The relief granted to households in hardship.",
    METER,
    "relief_pct",
    "percent",
    (5, 30),
    Label("scheme", ("medical", "pension", "winter")),
)
STANDING = Lookup(
    "standing_charges",
    "A tariff's standing charge for each day.",
    TARIFF,
    "daily_charge",
    "dollars",
    (1, 3),
    _FUEL,
)
PREMIUMS = Lookup(
    "export_premiums",
    "The premium that a tariff pays on exports.",
    TARIFF,
    "premium_pct",
    "percent",
    (2, 20),
    _FUEL,
)
PENALTIES = Lookup(
    "feeder_penalties",
    "The regulator's penalty for each hour that a feeder is down.",
    FEEDER,
    "hourly_penalty",
    "dollars",
    (3, 15),
    Label("terrain", ("coastal", "rural", "urban")),
)

NOT_OURS = Excluding(
    "retail",
    "Leaves out the meters of our own buildings.",
    "own_use_meters",
    "Meters in our own depots and offices.",
)

BILLS = Stream(
    entity="bills",
    noun="bill",
    systems=("kraken", "gentrack", "ensek"),
    party=METER,
    item=TARIFF,
    quantity="days_supplied",
    dollars=(35, 2600),
    counted=("issued", "part_paid", "cleared"),
    void=("reversed", "suspended"),
    label=Label("reading", ("customer", "estimated", "smart")),
    figure="supply_sales",
    sign="+",
    rules=(
        Rated("relieved", "Takes off the household's hardship relief.", "-", RELIEF),
        Rated("standing", "Adds the standing charge for each day.", "+", STANDING),
        Tiered("short_term", "Bills for a few days pay the short-term rate.", "+", "small"),
        FirstTime("switched", "A meter's first bill has the switching reward.", "-"),
        Itemised(
            "bill_levies",
            "Adds the levies that are collected with a bill.",
            "+",
            Label("levy", ("capacity", "carbon", "network")),
        ),
        NOT_OURS,
    ),
)
EXPORTS = Stream(
    entity="exports",
    noun="export",
    systems=("enphase", "solaredge", "fronius"),
    party=METER,
    item=TARIFF,
    quantity="days_exported",
    dollars=(8, 420),
    counted=("metered", "validated", "credited"),
    void=("curtailed", "faulty"),
    label=Label("plant", ("battery", "solar", "wind")),
    figure="feed_in_cost",
    sign="-",
    rules=(
        Rated("premium", "Adds the tariff's export premium.", "+", PREMIUMS),
        Capped("capped", "The licence limits one export payment."),
        Tiered("sustained", "Exports over many days earn a bonus.", "+"),
        FirstTime("inspected", "A meter's first export pays for its inspection.", "-"),
        NOT_OURS,
    ),
)
OUTAGES = Stream(
    entity="outages",
    noun="outage",
    systems=("survalent", "milsoft"),
    party=METER,
    item=FEEDER,
    quantity="hours_off",
    dollars=(15, 560),
    counted=("confirmed", "restored", "compensated"),
    void=("planned", "unfounded"),
    label=Label("cause", ("digging", "equipment", "storm")),
    figure="compensation",
    sign="-",
    rules=(
        Rated("penalised", "Adds the penalty for each hour without power.", "+", PENALTIES),
        Tiered("prolonged", "Long outages are compensated at a higher rate.", "+"),
        Capped("capped", "The regulator limits the payment for one outage."),
        Itemised(
            "outage_expenses",
            "Adds the expenses that the household claimed.",
            "+",
            Label("expense", ("food", "hotel", "travel")),
        ),
        NOT_OURS,
    ),
)
CHARGES = Stream(
    entity="charges",
    noun="charge",
    systems=("ampeco", "driivz"),
    party=METER,
    item=TARIFF,
    quantity="sessions",
    dollars=(14, 1200),
    counted=("ended", "priced", "debited"),
    void=("aborted", "free"),
    label=Label("plug", ("ccs", "chademo", "type2")),
    figure="charging_sales",
    sign="+",
    rules=(
        Rated("relieved", "Takes off the household's hardship relief.", "-", RELIEF),
        Tiered("frequent", "Frequent chargers get a discount.", "-"),
        Capped("capped", "The fair-use promise limits one charge."),
        Itemised(
            "idle_fees",
            "Adds the fees for staying plugged in.",
            "+",
            Label("bay", ("kerb", "motorway", "retail")),
        ),
        NOT_OURS,
    ),
)

DOMAIN = Domain(
    segment="grid",
    segments={
        "ercot": -6,
        "pjm": -5,
        "miso": -6,
        "caiso": -8,
        "nyiso": -5,
        "aeso": -7,
        "eirgrid": 0,
        "fingrid": 2,
        "elering": 2,
        "eskom": 2,
        "tepco": 9,
        "wem": 8,
    },
    headline="earnings",
    streams=(BILLS, EXPORTS, OUTAGES, CHARGES),
)
