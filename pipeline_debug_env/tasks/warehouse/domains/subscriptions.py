"""A software company: what its regions bill, less credits and commissions."""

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

ACCOUNT, PLAN, PARTNER = Key("account_id"), Key("plan_code", "PL"), Key("partner_id", "PT")

_FAMILY = Label("family", ("starter", "team", "enterprise"))
CONTRACTS = Lookup(
    "account_contracts",
    "The discounts that accounts have negotiated.",
    ACCOUNT,
    "negotiated_pct",
    "percent",
    (3, 30),
    Label("industry", ("finance", "health", "media", "public")),
)
SUPPORT = Lookup(
    "support_fees",
    "The support fee for each seat of a plan.",
    PLAN,
    "seat_fee",
    "dollars",
    (2, 9),
    _FAMILY,
)
UPLIFTS = Lookup(
    "plan_uplifts",
    "What a plan adds to the list price of usage.",
    PLAN,
    "uplift_pct",
    "percent",
    (2, 15),
    _FAMILY,
)
BONUSES = Lookup(
    "partner_bonuses",
    "The bonuses that resellers have earned.",
    PARTNER,
    "bonus_pct",
    "percent",
    (2, 12),
    Label("level", ("registered", "select", "premier")),
)

NOT_SANDBOX = Excluding(
    "live",
    "Leaves out sandbox accounts, which never pay.",
    "sandbox_accounts",
    "Accounts for demos and trials.",
)

INVOICES = Stream(
    entity="invoices",
    noun="invoice",
    systems=("stripe", "chargebee", "zuora"),
    party=ACCOUNT,
    item=PLAN,
    quantity="seats",
    dollars=(60, 4800),
    counted=("open", "paid", "past_due"),
    void=("draft", "voided"),
    label=Label("cadence", ("annual", "monthly", "quarterly")),
    figure="billed",
    sign="+",
    rules=(
        Rated("negotiated", "Takes off the account's negotiated discount.", "-", CONTRACTS),
        Rated("supported", "Adds the support fee for each seat.", "+", SUPPORT),
        Tiered("volume", "Invoices for many seats get the volume discount.", "-"),
        FirstTime("onboarded", "An account's first invoice carries the set-up fee.", "+"),
        Itemised(
            "invoice_addons",
            "Adds the add-ons that are billed with an invoice.",
            "+",
            Label("addon", ("audit_log", "sso", "storage")),
        ),
        NOT_SANDBOX,
    ),
)
OVERAGES = Stream(
    entity="overages",
    noun="overage",
    systems=("metronome", "orb", "lago"),
    party=ACCOUNT,
    item=PLAN,
    quantity="blocks",
    dollars=(15, 1400),
    counted=("rated", "invoiced", "collected"),
    void=("waived", "disputed"),
    label=Label("meter", ("api_calls", "builds", "egress")),
    figure="usage_fees",
    sign="+",
    rules=(
        Rated("uplifted", "Adds the plan's uplift to the list price.", "+", UPLIFTS),
        Rated("negotiated", "Takes off the account's negotiated discount.", "-", CONTRACTS),
        Capped("capped", "Bill shock protection limits one overage."),
        FirstTime("forgiven", "Part of an account's first overage is forgiven.", "-"),
        NOT_SANDBOX,
    ),
)
CREDITS = Stream(
    entity="credits",
    noun="credit",
    systems=("netsuite", "xero", "zendesk"),
    party=ACCOUNT,
    item=PLAN,
    quantity="seats",
    dollars=(12, 600),
    counted=("approved", "applied", "refunded"),
    void=("requested", "denied"),
    label=Label("cause", ("downgrade", "goodwill", "outage")),
    figure="credited",
    sign="-",
    rules=(
        Rated("supported", "A credit returns the support fee for each seat.", "+", SUPPORT),
        Capped("capped", "The service agreement limits one credit."),
        Tiered("handled", "Credits for few seats bear a handling charge.", "-", "small"),
        Itemised(
            "credit_offsets",
            "Takes off what the account still owed.",
            "-",
            Label("debt", ("bank_fee", "interest", "late_fee")),
        ),
        NOT_SANDBOX,
    ),
)
PAYOUTS = Stream(
    entity="payouts",
    noun="payout",
    systems=("impact", "tipalti"),
    party=ACCOUNT,
    item=PARTNER,
    quantity="deals",
    dollars=(20, 700),
    counted=("accrued", "scheduled", "sent"),
    void=("clawed_back", "held"),
    label=Label("rail", ("ach", "cheque", "wire")),
    figure="commissions",
    sign="-",
    rules=(
        Rated("boosted", "Adds the reseller's bonus.", "+", BONUSES),
        Tiered("accelerated", "A payout for many deals earns the accelerator.", "+"),
        Capped("capped", "The partner programme limits one payout."),
        FirstTime("bountied", "The first payout for an account has a finder's fee.", "+"),
        NOT_SANDBOX,
    ),
)

DOMAIN = Domain(
    segment="region",
    segments={
        "east": -5,
        "central": -6,
        "west": -8,
        "latam": -3,
        "uki": 0,
        "nordics": 2,
        "baltics": 2,
        "gulf": 4,
        "asean": 8,
        "japan": 9,
        "anz": 10,
        "africa": 2,
    },
    headline="net_billings",
    streams=(INVOICES, OVERAGES, CREDITS, PAYOUTS),
)
