"""Results of motor races, from F1DB. Names and dates are masked, as a model may remember them."""

import random
from collections import Counter
from collections.abc import Iterable

from data_cleaning_env.tasks.reconcile.domains import parts
from data_cleaning_env.tasks.reconcile.domains.parts import VALID, Record, same, summary
from data_cleaning_env.tasks.reconcile.model import (
    CleanData,
    Dependency,
    Field,
    Formula,
    Lookup,
    Schema,
)
from dataops_core.datasets import load
from dataops_core.errors import UsageError

_FIELDS = (
    Field("date", "TEXT", "date"),
    Field("feed", "TEXT"),
    Field("season", "INTEGER"),
    Field("circuit", "TEXT"),
    Field("driver", "TEXT"),
    Field("team", "TEXT"),
    Field("grid", "INTEGER", "number", note="place"),
    Field("finish", "INTEGER", "number", note="place"),
    Field("places_gained", "INTEGER", "number"),
    Field("points", "REAL", "number", 1),
    Field("laps", "INTEGER", "number"),
    Field("lap_km", "REAL", "number", 3, units=(1000,)),
    Field("distance_km", "REAL", "number", 3),
    Field("pit_seconds", "REAL", "number", 3, "all stops together", units=(1000,)),
)
_LOOKUPS = (
    Lookup("calendar", same("date"), same("season circuit")),
    Lookup("contracts", same("driver"), same("team"), VALID),
)
_DESCRIPTIONS = {"calendar": "The races.", "contracts": "Who drove for whom."}
_SPORTING, _TECHNICAL = "finish places_gained points", "laps distance_km pit_seconds"
_SUMMARIES = (
    summary("race_sheets", "date", "entries", f"{_SPORTING} {_TECHNICAL}", "The stewards' sheets."),
    summary("driver_seasons", "season driver", "entries", _SPORTING, "The official yearbook."),
    summary("team_mileage", "season team driver", "entries", _TECHNICAL, "The teams' engine logs."),
)
_FEEDS = ("chronos", "lapwire", "pitwall", "sector", "telemetra", "trackside")
_PURPOSES = (
    "We keep the statistics of a motor racing series, from the timing services that its teams use.",
    "A publisher is preparing a history of a racing championship. Its results were typed up and "
    "sent in by several timing firms.",
    "Prize money in this racing series is settled from the results, which have several sources.",
)
_NOTES = (
    "The table covers only some entries, so a race may lack a place. A car that was not classified "
    "has no finish, one that began in the pit lane has no grid, and neither has places_gained. "
    "Points systems vary, and a stopped race can give very long pit times.",
)
_MOST_ROWS = 6000
_SYLLABLES = ("ba", "cor", "del", "fa", "gan", "hol", "ki", "lor", "mes", "no", "pra", "ru", "sten")


def racing(rows: int, rng: random.Random) -> CleanData:
    records = _records(parts.with_spare(rows), rng)
    for column, ending in (("driver", ""), ("team", " Racing"), ("circuit", " Park")):
        masks = _masks((record[column] for record in records), rng)
        for record in records:
            record[column] = masks[record[column]] + ending
    parts.assign_feeds(records, ("team",), _FEEDS, rng)
    schema = Schema(
        table="results",
        description="One row for each driver in each race.",
        fields=_FIELDS,
        key=("date", "driver"),
        feed="feed",
        date="date",
        formulas=(
            Formula("places_gained", "grid", "-", "finish"),
            Formula("distance_km", "laps", "*", "lap_km"),
        ),
        lookups=_LOOKUPS,
        dependencies=(Dependency(("date",), "lap_km"),),
        summaries=_SUMMARIES,
        held=rng.choice(("held_results", "unposted")),
    )
    return parts.clean_data(schema, records, _DESCRIPTIONS, _PURPOSES, _NOTES, rng)


def _records(size: int, rng: random.Random) -> list[Record]:
    """The results of a run of races."""
    races = {race["raceId"]: race for race in load("f1db", "races").records()}
    results = load("f1db", "results")
    if size > parts.with_spare(_MOST_ROWS):
        raise UsageError(f"racing has too few results for that. Set rows to {_MOST_ROWS} or less.")
    first = rng.randint(0, len(results.rows) - size)
    years = rng.randint(15, 45)
    # Whole weeks, so that a race stays on its weekday.
    days = 7 * round(years * 365.25 / 7)
    pit_times = _pit_times()
    records = []
    for row in results.rows[first : first + size]:
        result = dict(zip(results.columns, row, strict=True))
        race = races[result["raceId"]]
        grid, finish, laps = (_whole(result[name]) for name in ("gridPosition", "position", "laps"))
        lap_km, pit_time = float(race["courseLength"]), pit_times[row[0], result["driverId"]]
        records.append(
            {
                "date": parts.days_after(race["date"], days),
                "season": int(race["year"]) + years,
                "circuit": race["circuitId"],
                "driver": result["driverId"],
                "team": result["constructorId"],
                "grid": grid,
                "finish": finish,
                "places_gained": grid - finish if grid and finish else None,
                "points": float(result["points"] or 0),
                "laps": laps or 0,
                "lap_km": lap_km,
                "distance_km": round((laps or 0) * lap_km, 3),
                "pit_seconds": pit_time / 1000 or None,
            }
        )
    return records


def _pit_times() -> Counter[tuple[str, str]]:
    """In milliseconds, by race and driver."""
    totals = Counter[tuple[str, str]]()
    for race, _, _, driver, _, _, _, time in load("f1db", "pit_stops").rows:
        seconds = 0.0
        for part in filter(None, time.split(":")):
            seconds = 60 * seconds + float(part)
        totals[race, driver] += round(1000 * seconds)
    return totals


def _whole(text: str) -> int | None:
    return int(text) if text.isdigit() else None


def _masks(names: Iterable[str], rng: random.Random) -> dict[str, str]:
    real = list(dict.fromkeys(names))
    invented = [(a + b).title() for a in _SYLLABLES for b in _SYLLABLES if a != b]
    return dict(zip(real, rng.sample(invented, len(real)), strict=True))
