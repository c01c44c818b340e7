"""A freight forwarder: each hub's margin after hauliers, claims and storage."""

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

SHIPPER, LANE, HAULIER = Key("shipper_id"), Key("lane_code", "LN"), Key("haulier_id", "HL")

_REACH = Label("reach", ("local", "regional", "long_haul"))
REBATES = Lookup(
    "shipper_rebates",
    "The rebates in shippers' contracts.",
    SHIPPER,
    "rebate_pct",
    "percent",
    (2, 18),
    Label("sector", ("auto", "food", "pharma", "steel")),
)
TOLLS = Lookup(
    "lane_tolls",
    "The tolls for each pallet on a lane.",
    LANE,
    "pallet_toll",
    "dollars",
    (2, 14),
    _REACH,
)
DIESEL = Lookup(
    "diesel_indexes",
    "Hauliers' diesel surcharges.",
    HAULIER,
    "diesel_pct",
    "percent",
    (4, 22),
    Label("fleet", ("flatbed", "reefer", "tautliner")),
)
EXCESS = Lookup(
    "policy_excesses",
    "The share of a claim that a shipper bears.",
    SHIPPER,
    "excess_pct",
    "percent",
    (5, 25),
    Label("cover", ("basic", "full", "declared")),
)

NOT_GROUP = Excluding(
    "external",
    "Leaves out work for companies of our own group.",
    "group_companies",
    "Shippers that belong to our own group.",
)

BOOKINGS = Stream(
    entity="bookings",
    noun="booking",
    systems=("cargowise", "magaya", "descartes"),
    party=SHIPPER,
    item=LANE,
    quantity="pallets",
    dollars=(90, 5200),
    counted=("confirmed", "loaded", "delivered", "invoiced"),
    void=("quoted", "cancelled"),
    label=Label("incoterm", ("dap", "exw", "fca")),
    figure="freight_sales",
    sign="+",
    rules=(
        Rated("rebated", "Takes off the shipper's rebate.", "-", REBATES),
        Rated("tolled", "Passes on the lane's tolls for each pallet.", "+", TOLLS),
        Tiered("groupage", "Part loads pay the groupage supplement.", "+", "small"),
        FirstTime("vetted", "A shipper's first booking pays for the credit check.", "+"),
        Itemised(
            "accessorials",
            "Adds waiting time and the other accessorials.",
            "+",
            Label("service", ("tail_lift", "timed_slot", "waiting")),
        ),
        NOT_GROUP,
    ),
)
HAULS = Stream(
    entity="hauls",
    noun="haul",
    systems=("samsara", "trimble", "alpega"),
    party=SHIPPER,
    item=HAULIER,
    quantity="pallets",
    dollars=(50, 1900),
    counted=("accepted", "driven", "billed"),
    void=("tendered", "refused"),
    label=Label("shift", ("day", "night", "weekend")),
    figure="haulage_cost",
    sign="-",
    rules=(
        Rated("indexed", "Adds the haulier's diesel surcharge.", "+", DIESEL),
        Tiered("full_load", "Hauliers give a discount on a full load.", "-"),
        Capped("capped", "The framework agreement limits the price of a haul."),
        Itemised(
            "haul_penalties",
            "Takes off the penalties that the haulier owes.",
            "-",
            Label("breach", ("late", "no_pod", "temperature")),
        ),
        NOT_GROUP,
    ),
)
CLAIMS = Stream(
    entity="claims",
    noun="claim",
    systems=("riskonnect", "origami"),
    party=SHIPPER,
    item=LANE,
    quantity="pallets_lost",
    dollars=(25, 800),
    counted=("admitted", "agreed", "paid"),
    void=("declined", "withdrawn"),
    label=Label("peril", ("crushed", "theft", "wet")),
    figure="claims_paid",
    sign="-",
    rules=(
        Rated("net", "Takes off the share that the shipper bears.", "-", EXCESS),
        Rated("tolled", "Returns the tolls paid on each lost pallet.", "+", TOLLS),
        Capped("limited", "Our liability for one claim is limited."),
        FirstTime("goodwill", "A shipper's first claim gets a goodwill payment.", "+"),
        NOT_GROUP,
    ),
)
STAYS = Stream(
    entity="stays",
    noun="stay",
    systems=("manhattan", "korber"),
    party=SHIPPER,
    item=LANE,
    quantity="nights",
    dollars=(20, 1100),
    counted=("stored", "released", "charged"),
    void=("reserved", "waived"),
    label=Label("zone", ("ambient", "bonded", "chilled")),
    figure="storage_fees",
    sign="+",
    rules=(
        Rated("rebated", "Takes off the shipper's rebate.", "-", REBATES),
        Tiered("overstayed", "Long stays pay the demurrage supplement.", "+"),
        Capped("capped", "The tariff limits the charge for one stay."),
        Itemised(
            "stay_handling",
            "Adds the handling done during a stay.",
            "+",
            Label("job", ("relabel", "repack", "restack")),
        ),
        NOT_GROUP,
    ),
)

DOMAIN = Domain(
    segment="hub",
    segments={
        "atl": -5,
        "ord": -6,
        "dfw": -6,
        "lax": -8,
        "gru": -3,
        "lhr": 0,
        "hel": 2,
        "ath": 2,
        "dxb": 4,
        "hkg": 8,
        "icn": 9,
        "yyz": -5,
    },
    headline="gross_margin",
    streams=(BOOKINGS, HAULS, CLAIMS, STAYS),
)
