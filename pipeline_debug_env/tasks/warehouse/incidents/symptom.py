"""What a run shows to be wrong, and the log that says so."""

from collections.abc import Mapping
from dataclasses import dataclass

from pipeline_debug_env.dag.pipeline import Row
from pipeline_debug_env.dag.runner import Run
from pipeline_debug_env.tasks.warehouse.parts.builder import Warehouse
from pipeline_debug_env.tasks.warehouse.parts.calendar import TODAY

# The reconciled figure, by the ledger's grain.
Figures = Mapping[Row, float]

_TOLERANCE = 0.01
_MAX_CRASHES, _MAX_GAPS, _MAX_WARNINGS = 4, 12, 10


@dataclass(frozen=True, slots=True)
class Gap:
    key: Row
    reported: float | None
    ledger: float | None


@dataclass(frozen=True, slots=True)
class Symptom:
    """Either crashes, by node, or else the report's rows that differ from the ledger."""

    crashes: Mapping[str, str]
    gaps: tuple[Gap, ...] = ()


def figures(run: Run, warehouse: Warehouse) -> Figures:
    grain = ", ".join(warehouse.ledger_grain)
    rows = run.query(
        f"select {grain}, total({warehouse.figure}) from {warehouse.output}"
        f" group by {grain} order by {grain}"
    )
    return {row[:-1]: float(row[-1] or 0) for row in rows}


def symptom_of(run: Run, warehouse: Warehouse, ledger: Figures) -> Symptom | None:
    if run.errors:
        return Symptom(dict(sorted(run.errors.items())))
    reported = figures(run, warehouse)
    gaps = tuple(
        Gap(key, reported.get(key), ledger.get(key))
        for key in {**ledger, **reported}
        if abs(reported.get(key, 0) - ledger.get(key, 0)) > _TOLERANCE
    )
    return Symptom({}, gaps) if gaps else None


def error_log(run: Run, warehouse: Warehouse, symptom: Symptom, retries: Mapping[str, str]) -> str:
    nodes, unbuilt = len(run.pipeline), len(run.errors) + len(run.skipped)
    today = warehouse.calendar.day(TODAY)
    lines = [f"Nightly build of {today}: {nodes - unbuilt} of {nodes} nodes built."]
    if symptom.crashes:
        crashes = [f"ERROR in model `{name}`: {error}" for name, error in symptom.crashes.items()]
        lines += [*_at_most(_MAX_CRASHES, crashes), "The report was not built."]
    else:
        figure = f"{warehouse.output}.{warehouse.figure}"
        lines.append(f"Reconciliation failed: `{figure}` differs from the ledger in these rows:")
        gaps = [_gap_line(gap, warehouse) for gap in symptom.gaps]
        lines += _at_most(_MAX_GAPS, gaps)
    warnings = []
    for node in run.pipeline:
        if node.name in retries:
            warnings.append(f"WARN `{node.name}`: {retries[node.name]}; succeeded on attempt 2.")
        warnings += [
            f"WARN test {test.name} of `{node.name}`: failing rows: {failures}."
            for test in node.tests
            if (failures := run.failures(test))
        ]
    return "\n".join(lines + _at_most(_MAX_WARNINGS, warnings))


def _gap_line(gap: Gap, warehouse: Warehouse) -> str:
    key = " ".join(map("{}={}".format, warehouse.ledger_grain, gap.key))
    return f"  {key}: reported {_shown(gap.reported)}, ledger {_shown(gap.ledger)}"


def _shown(amount: float | None) -> str:
    return "nothing" if amount is None else f"{amount:.2f}"


def _at_most(most: int, lines: list[str]) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], f"  ... and {len(lines) - most} more"]
