"""A chain of clinics: each site's income from visits and its pharmacy, less costs."""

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

PATIENT, PROCEDURE, DRUG, ASSAY = (
    Key("patient_id"),
    Key("procedure_code", "PX"),
    Key("drug_code", "RX"),
    Key("assay_code", "LAB"),
)

ALLOWANCES = Lookup(
    "payer_allowances",
    "What each patient's insurer takes off the list price.",
    PATIENT,
    "allowance_pct",
    "percent",
    (5, 35),
    Label("payer", ("employer", "private", "state")),
)
SUPPLIES = Lookup(
    "procedure_supplies",
    "The supplies for each unit of a procedure.",
    PROCEDURE,
    "supply_fee",
    "dollars",
    (2, 16),
    Label("specialty", ("cardiology", "dermatology", "general")),
)
MARKUPS = Lookup(
    "drug_markups",
    "The pharmacy's mark-up on each drug.",
    DRUG,
    "markup_pct",
    "percent",
    (4, 28),
    Label("form", ("cream", "inhaler", "tablet")),
)
REAGENTS = Lookup(
    "assay_reagents",
    "The reagents for each sample of an assay.",
    ASSAY,
    "reagent_cost",
    "dollars",
    (1, 7),
    Label("bench", ("chemistry", "haematology", "serology")),
)

NOT_TRIAL = Excluding(
    "routine",
    "Leaves out patients whose care a study pays for.",
    "study_patients",
    "Patients who are enrolled in a sponsored study.",
)

VISITS = Stream(
    entity="visits",
    noun="visit",
    systems=("epic", "cerner", "athena"),
    party=PATIENT,
    item=PROCEDURE,
    quantity="service_units",
    dollars=(45, 3200),
    counted=("seen", "coded", "billed"),
    void=("no_show", "cancelled"),
    label=Label("setting", ("home", "office", "video")),
    figure="visit_income",
    sign="+",
    rules=(
        Rated("allowed", "Takes off the insurer's allowance.", "-", ALLOWANCES),
        Rated("supplied", "Adds the supplies for each unit of service.", "+", SUPPLIES),
        Tiered("bundled", "Many units in one visit are paid at the bundled rate.", "-"),
        FirstTime("registered", "A patient's first visit carries the registration fee.", "+"),
        Itemised(
            "visit_services",
            "Adds the ancillary services of a visit.",
            "+",
            Label("service", ("dressing", "imaging", "interpreter")),
        ),
        NOT_TRIAL,
    ),
)
FILLS = Stream(
    entity="fills",
    noun="fill",
    systems=("pioneer", "liberty", "willow"),
    party=PATIENT,
    item=DRUG,
    quantity="packs",
    dollars=(15, 1300),
    counted=("dispensed", "collected", "mailed"),
    void=("returned", "on_hold"),
    label=Label("origin", ("electronic", "paper", "phone")),
    figure="pharmacy_income",
    sign="+",
    rules=(
        Rated("marked_up", "Adds the pharmacy's mark-up.", "+", MARKUPS),
        Rated("allowed", "Takes off the insurer's allowance.", "-", ALLOWANCES),
        Capped("capped", "The formulary limits the price of one fill."),
        Tiered("short_fill", "Short fills bear a dispensing supplement.", "+", "small"),
        NOT_TRIAL,
    ),
)
PANELS = Stream(
    entity="panels",
    noun="panel",
    systems=("quest", "labcorp", "sonic"),
    party=PATIENT,
    item=ASSAY,
    quantity="samples",
    dollars=(12, 480),
    counted=("received", "resulted", "verified"),
    void=("spoiled", "ordered"),
    label=Label("priority", ("routine", "stat", "urgent")),
    figure="lab_cost",
    sign="-",
    rules=(
        Rated("costed", "Adds the reagents for each sample.", "+", REAGENTS),
        Tiered("batched", "The lab gives a discount on many samples.", "-"),
        FirstTime("enrolled", "The lab charges once to open a patient's file.", "+"),
        Itemised(
            "panel_reflexes",
            "Adds the follow-up tests that a result set off.",
            "+",
            Label("reflex", ("culture", "smear", "titre")),
        ),
        NOT_TRIAL,
    ),
)
DENIALS = Stream(
    entity="denials",
    noun="denial",
    systems=("waystar", "availity"),
    party=PATIENT,
    item=PROCEDURE,
    quantity="units_denied",
    dollars=(20, 650),
    counted=("posted", "upheld", "written_off"),
    void=("appealed", "overturned"),
    label=Label("ground", ("coding", "eligibility", "late_filing")),
    figure="denied",
    sign="-",
    rules=(
        Rated(
            "allowed", "A denial is of the price after the insurer's allowance.", "-", ALLOWANCES
        ),
        Rated("supplied", "The supplies for each denied unit are lost too.", "+", SUPPLIES),
        Capped("capped", "Stop-loss cover takes the rest of a large denial."),
        Itemised(
            "denial_copays",
            "Takes off what the patient has paid.",
            "-",
            Label("tender", ("card", "cash", "plan")),
        ),
        NOT_TRIAL,
    ),
)

DOMAIN = Domain(
    segment="site",
    segments={
        "boston": -5,
        "miami": -5,
        "austin": -6,
        "omaha": -6,
        "denver": -7,
        "reno": -8,
        "tacoma": -8,
        "leeds": 0,
        "cork": 0,
        "riga": 2,
        "doha": 3,
        "perth": 8,
    },
    headline="net_income",
    streams=(VISITS, FILLS, PANELS, DENIALS),
)
