"""The pipeline of `task_1`: employees' pay, in a straight line of three nodes."""

from random import Random

from pipeline_debug_env.dag.pipeline import Row, Table
from pipeline_debug_env.tasks.starters import faults
from pipeline_debug_env.tasks.starters.models import SOURCE, StarterColumn, StarterModel, never_null
from pipeline_debug_env.tasks.starters.starter import Starter

_EMPLOYEES = 10
_DEPARTMENTS = ("finance", "sales", "support")
_FIRST_NAMES = ("Aiko", "Ben", "Chloe", "Dev", "Elena", "Farid", "Grace", "Hugo", "Ines", "Jonas")
_LAST_NAMES = ("Adler", "Brown", "Costa", "Diaz", "Evans", "Gupta", "Kim", "Novak", "Okafor")

A_SOURCE = StarterModel(
    SOURCE,
    (
        "Employees, as the HR system exports them.",
        "Grain: one row per `employee_id`.",
        f"Completeness: the sender's manifest counts {_EMPLOYEES} distinct `employee_id`.",
    ),
    (
        StarterColumn("employee_id", "INTEGER", "integer, required"),
        StarterColumn("name", "TEXT", "text, required"),
        StarterColumn("department", "TEXT", f"text, required, one of {_DEPARTMENTS}"),
        StarterColumn("salary", "INTEGER", "integer, required, from 30000 to 150000"),
        StarterColumn("bonus", "INTEGER", "integer, required, from 0 to 9000"),
    ),
)
B_PROCESSOR = StarterModel(
    "B_processor",
    (
        "Cleans the employees' rows, and works out each one's pay for the year.",
        f"Input: `{SOURCE}`.",
        "Keep: rows where `name` is not missing.",
        "Keep: rows where `salary` is not missing.",
    ),
    (
        StarterColumn("employee_id", "INTEGER"),
        StarterColumn("name", "TEXT"),
        StarterColumn("department", "TEXT", "`department`, in upper case", "UPPER(department)"),
        StarterColumn("total_pay", "INTEGER", "`salary`, plus `bonus`", "salary + bonus"),
    ),
    (SOURCE,),
    (f"FROM {SOURCE}", "WHERE name IS NOT NULL AND salary IS NOT NULL"),
)
OUTPUT = StarterModel(
    "output",
    ("The payroll report.", "Input: `B_processor`."),
    (
        StarterColumn("employee_id", "INTEGER"),
        StarterColumn("name", "TEXT"),
        StarterColumn("department", "TEXT"),
        StarterColumn("total_pay", "INTEGER"),
    ),
    ("B_processor",),
    ("FROM B_processor",),
    (never_null("output", "employee_id"),),
)


def _draw_rows(rng: Random) -> Table:
    first_id = rng.randrange(100, 900)
    rows: list[Row] = [
        (
            first_id + n,
            f"{first_name} {rng.choice(_LAST_NAMES)}",
            rng.choice(_DEPARTMENTS),
            rng.randrange(30_000, 150_001, 1000),
            rng.randrange(0, 9001, 1500),
        )
        for n, first_name in enumerate(rng.sample(_FIRST_NAMES, _EMPLOYEES))
    ]
    return Table(tuple(field.name for field in A_SOURCE.fields), rows)


PAYROLL = Starter(
    models=(A_SOURCE, B_PROCESSOR, OUTPUT),
    draw_rows=_draw_rows,
    figure="total_pay",
    faults=(
        faults.arrives_null("salary"),
        faults.arrives_as_text("salary", "{:,}"),
        faults.arrives_renamed("bonus", "bonus_amount"),
        faults.arrives_without("department"),
        faults.DUPLICATE_LOAD,
        faults.TRUNCATED_LOAD,
        faults.renames(B_PROCESSOR, "total_pay", "annual_pay"),
        faults.formats(B_PROCESSOR, "total_pay", "%,d"),
        faults.omits(B_PROCESSOR, "department"),
        faults.edit(
            B_PROCESSOR,
            "wrong_filter",
            "salary IS NOT NULL",
            "salary > 0 AND bonus > 0",
            "drops the employees who have no bonus",
        ),
        faults.edit(
            B_PROCESSOR,
            "wrong_formula",
            "salary + bonus",
            "salary - bonus",
            "subtracts the bonus that it should add",
        ),
        faults.edit(
            B_PROCESSOR,
            "wrong_grain",
            "salary IS NOT NULL",
            "salary IS NOT NULL\nGROUP BY department",
            "keeps one employee of each department",
        ),
    ),
)
