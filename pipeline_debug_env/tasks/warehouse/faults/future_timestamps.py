"""A device's clock is wrong, and its events are dated years ahead."""

from datetime import date, timedelta
from random import Random

from pipeline_debug_env.dag.pipeline import Table, Value
from pipeline_debug_env.tasks.warehouse.fault import SourceFault, batch, rewritten
from pipeline_debug_env.tasks.warehouse.parts.calendar import DAY
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source


def _spoil(table: Table, source: Source, field: Field, rng: Random) -> Table:
    years = rng.randint(1, 12)

    def ahead(time: str | int) -> Value:
        if isinstance(time, int):
            return time + years * 365 * DAY
        return f"{date.fromisoformat(time[:10]) + timedelta(days=years * 365)}{time[10:]}"

    return rewritten(table, field, batch(table, rng)[::2], ahead)


FAULT = SourceFault(
    summary="holds values of `{column}` that lie years in the future",
    evidence="Some of the source's times are past their promised range, and so miss the report.",
    targets=lambda source: source.with_role("time"),
    corrupt=_spoil,
)
