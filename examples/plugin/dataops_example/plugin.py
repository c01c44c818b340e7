"""What the entry point in pyproject.toml names: two families and an environment."""

from data_cleaning_env.plugins import cleaning_family, generated_task
from dataops_example import footnote_marks, library_loans, missing_cap
from dataops_example.scheduling import SCHEDULING
from pipeline_debug_env.plugins import warehouse_family, warehouse_task

CLEAN_LOANS = generated_task(
    id="clean_loans",
    name="Clean a library's loans",
    description="Make a table of loans agree with its data dictionary.",
    domains=[library_loans],
    corruptions=[footnote_marks, "broken_arithmetic", "date_format", "duplicate", "letter_case"],
    kinds=4,
)
PIPELINE_AMOUNTS = warehouse_task(
    id="pipeline_amounts",
    name="Wrong amounts",
    description="Find the model that miscalculates an amount, among 12 to 16 nodes.",
    faults=[missing_cap, "outdated_constant", "cents_for_dollars", "integer_division"],
    nodes=(12, 16),
    decoys=2,
)

PLUGIN = [
    cleaning_family("loans", [CLEAN_LOANS]),
    # The built-in solver tests rows against contracts, so it needs to know no fault.
    warehouse_family("amounts", [PIPELINE_AMOUNTS], solver_target=0.95),
    SCHEDULING,
]
