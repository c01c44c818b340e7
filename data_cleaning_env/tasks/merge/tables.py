"""The tables that the agent sees."""

import random
from collections.abc import Sequence

from data_cleaning_env.records.dataset import ID, Column, DataRow, DataTable, Value
from data_cleaning_env.tasks.merge.categories import Categories
from data_cleaning_env.tasks.merge.grader import MASTER
from data_cleaning_env.tasks.merge.habits.scopes import iso_date
from data_cleaning_env.tasks.merge.planting import Planted
from data_cleaning_env.tasks.merge.rows import Row
from data_cleaning_env.tasks.merge.sources import Source, Universe

LINK = "master_id"
_NAME_HEADERS = ("name", "description", "label", "title")


def lead_rows(universe: Universe, categories: Categories) -> dict[int, DataRow]:
    """By thing."""
    return {
        thing: (
            number,
            universe.things[thing].name,
            categories.lead.get(thing),
            *(None if each is None else each.value for each in record.figures),
        )
        for number, (thing, record) in enumerate(universe.lead.items(), 1)
    }


def master_and_lead(
    universe: Universe, lead: str, rows: Sequence[DataRow]
) -> tuple[DataTable, DataTable]:
    columns = (
        ID,
        Column("name", "TEXT"),
        Column(universe.domain.category[0], "TEXT"),
        *(Column(figure.name, "REAL", figure.unit) for figure in universe.figures),
    )
    return (
        DataTable(MASTER, columns, rows, True, f"The merged list. So far it is a copy of {lead}."),
        DataTable(lead, columns, rows, False, "Its ids are the master's."),
    )


def source_table(
    universe: Universe,
    source: Source,
    planted: Sequence[Planted],
    codes: Sequence[str | None],
    rng: random.Random,
) -> DataTable:
    domain, habits = universe.domain, source.columns
    has_portion = any(habit.needs_portion for habit in habits.values())
    columns = (
        ID,
        Column(rng.choice(_NAME_HEADERS), "TEXT"),
        Column(rng.choice(domain.category[1:]), "TEXT", f"for {domain.category[0]}"),
        *(
            Column(
                source.headers[at],
                "TEXT" if habit.notations[0].is_text else "REAL",
                f"for {universe.figures[at].name}",
            )
            for at, habit in habits.items()
        ),
        *([Column(domain.portion, "REAL")] if has_portion and domain.portion else []),
        Column("office", "TEXT"),
        Column("clerk", "TEXT"),
        Column("entered", "TEXT"),
        Column(LINK, "INTEGER"),
    )
    rows = [
        (
            number,
            row.name,
            code,
            *_figures(source, row),
            *([float(universe.things[row.listing.thing].portion)] if has_portion else []),
            row.listing.office,
            row.listing.clerk,
            iso_date(row.listing.day),
            None,
        )
        for number, ((row, _), code) in enumerate(zip(planted, codes, strict=True), 1)
    ]
    return DataTable(source.name, columns, rows, writable=True, editable=(LINK,))


def _figures(source: Source, row: Row) -> list[Value]:
    return [
        row.cells[habit.swapped_with]
        if habit.swapped_with is not None and habit.differs_in(row.listing)
        else row.cells[at]
        for at, habit in source.columns.items()
    ]
