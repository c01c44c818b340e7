"""Write the racing project's seeds: F1DB's rows under neutral codes, and invented side tables.

Usage: python scripts/project_seeds/racing.py DATA_FOLDER
"""

import argparse
import csv
import gzip
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from pathlib import Path
from random import Random
from typing import Any

Row = dict[str, Any]
Tables = dict[str, list[Row]]

SEEDS = Path(__file__).resolve().parents[2] / "projects" / "racing" / "seeds"
EUROS_PER_UNIT = {"EUR": 1.0, "GBP": 1.18, "USD": 0.84, "CHF": 0.91}
CURRENCIES = {"Europe": "EUR", "Americas": "USD", "Middle East": "USD", "Asia-Pacific": "USD"}
POINTS_SCALES = {
    (2010, 2013): [25, 18, 15, 12, 10, 8, 6, 4, 2, 1],
    (2014, 2017): [25, 20, 16, 13, 11, 9, 7, 5, 4, 3, 2, 1],
    (2018, 2021): [30, 22, 17, 14, 11, 8, 6, 4, 2, 1],
    (2022, 2025): [28, 21, 17, 14, 12, 10, 8, 6, 4, 3, 2, 1],
}
PRIZE_PERCENTAGES = {
    (2010, 2012): [22, 17, 14, 11, 9, 8, 7, 5, 4, 3],
    (2013, 2018): [20, 16, 13, 11, 10, 8, 7, 6, 5, 4],
    (2019, 2025): [18, 15, 13, 11, 10, 9, 8, 6, 5, 5],
}
# The first pattern that a reason matches gives its category.
REASON_CATEGORIES = {
    "infringement": "illegal|underweight|assistance|sample|brake bias|temperature|^fuel$",
    "incident": "collision|accident|spun|spin|car damaged",
    "other": "withdrew|injury|illness|unwell|retirement|shortage|pit stop",
    "wheels": "wheel|tyre|puncture",
    "transmission": "gearbox|clutch|transmission|shaft|drivetrain|differential",
    "power_unit": "engine|power|oil|water|fuel|turbo|exhaust|heating|battery|alternator|cool"
    "|radiator|hybrid|kers|energy|spark|airbox|throttle|fire",
    "chassis": "",
}
FINES = {"pit_lane_speeding": 600, "unsafe_release": 5000, "parc_ferme": 8000, "late_arrival": 2000}
DRIVING_OFFENCES = ["causing_collision", "track_limits", "impeding", "ignoring_flags"]
TICKET_PRICES = {"general": 96, "grandstand": 264, "hospitality": 1500}


def read(folder: Path, name: str) -> list[Row]:
    with gzip.open(folder / f"{name}.csv.gz", "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def ranks(names: Iterable[str]) -> dict[str, int]:
    """Number the names in an order that says nothing about them."""
    shuffled = sorted(set(names), key=lambda name: hashlib.sha256(name.encode()).digest())
    return {name: number for number, name in enumerate(shuffled, 1)}


def codes(prefix: str, names: Iterable[str]) -> dict[str, str]:
    return {name: f"{prefix}{number:02}" for name, number in ranks(names).items()}


def region(latitude: float, longitude: float) -> str:
    if longitude < -30:
        return "Americas"
    if longitude > 60:
        return "Asia-Pacific"
    return "Europe" if latitude > 35 else "Middle East"


def add(table: list[Row], **row: Any) -> None:
    table.append(row)


def masked_tables(folder: Path) -> Tables:
    """The real rows, with the feed columns that a timing provider would add."""
    races, results, entries = (read(folder, name) for name in ("races", "results", "entries"))
    driver = codes("D", (row["driverId"] for row in entries))
    team = codes("T", (row["constructorId"] for row in entries))
    circuit = codes("C", (row["circuitId"] for row in races))
    # A famous car number would name its driver.
    number = ranks(row["driverNumber"] for row in results)
    race_id = {row["raceId"]: int(row["year"]) * 100 + int(row["round"]) for row in races}
    provider = {row["raceId"]: f"TK{int(circuit[row['circuitId']][1:]) % 3 + 1}" for row in races}
    cars = {(row["raceId"], row["driverId"]): number[row["driverNumber"]] for row in results}
    amended = {row["raceId"] for row in results if row["position"] == "DSQ"}
    tables: Tables = defaultdict(list)

    def car(row: Row) -> Row:
        key = row["raceId"], row["driverId"]
        return {"race_id": race_id[row["raceId"]], "car_number": cars[key]}

    for row in sorted(read(folder, "circuits"), key=lambda row: circuit[row["circuitId"]]):
        longitude = float(row["longitude"])
        add(
            tables["circuits"],
            circuit_id=circuit[row["circuitId"]],
            region=region(float(row["latitude"]), longitude),
            utc_offset_hours=round(longitude / 15) + 1,
        )
    for row in races:
        add(
            tables["races"],
            race_id=race_id[row["raceId"]],
            season=int(row["year"]),
            round_number=int(row["round"]),
            race_date=date.fromisoformat(row["date"]),
            circuit_id=circuit[row["circuitId"]],
            course_length_km=float(row["courseLength"]),
            laps=int(row["laps"]),
        )
    for row in entries:
        add(
            tables["entries"],
            season=int(row["year"]),
            team_id=team[row["constructorId"]],
            driver_id=driver[row["driverId"]],
            first_round=row["firstRound"],
            last_round=row["lastRound"],
        )
    tables["entries"].sort(key=lambda row: (row["season"], row["team_id"], row["driver_id"]))
    for name, key in (("drivers", "driver_id"), ("teams", "team_id")):
        first = {row[key]: row["season"] for row in reversed(tables["entries"])}
        tables[name] = [{key: code, "first_season": first[code]} for code in sorted(first)]
    for row in results:
        add(
            tables["results"],
            **car(row),
            driver_id=driver[row["driverId"]],
            team_id=team[row["constructorId"]],
            position_text=row["position"],
            laps=row["laps"],
            reason_retired=row["reasonRetired"],
            time_penalty=row["timePenalty"],
            bulletin_no=2 if row["raceId"] in amended else 1,
        )
    for row in read(folder, "grid"):
        add(
            tables["grid"],
            **car(row),
            grid_position=row["position"],
            grid_penalty=row["gridPenalty"],
            lap_time=row["time"],
            timing_provider=provider[row["raceId"]],
        )
    for row in read(folder, "pit_stops"):
        add(
            tables["pit_stops"],
            **car(row),
            stop_number=row["stop"],
            lap=row["lap"],
            duration=row["time"],
            timing_provider=provider[row["raceId"]],
            batch_id=race_id[row["raceId"]] * 10 + 1,
        )
    return tables


def add_reference_tables(tables: Tables) -> None:
    for reason in sorted({row["reason_retired"] for row in tables["results"]} - {""}):
        matches = (
            name
            for name, pattern in REASON_CATEGORIES.items()
            if re.search(pattern, reason.lower())
        )
        add(tables["retirement_reasons"], reason=reason, category=next(matches))
    for name, column, scales in (
        ("points_scale", "points", POINTS_SCALES),
        ("prize_shares", "percentage", PRIZE_PERCENTAGES),
    ):
        for (first, last), values in scales.items():
            dates = {"valid_from": date(first, 1, 1), "valid_to": date(last, 12, 31)}
            for place, value in enumerate(values, 1):
                tables[name].append({**dates, "place": place, column: value})
    rng = Random("rates")
    for currency, usual in EUROS_PER_UNIT.items():
        rate = usual
        for month in range(2009 * 12, 2027 * 12):
            if currency != "EUR":
                rate += 0.1 * (usual - rate) + rng.uniform(-0.025, 0.025)
            first_day = date(month // 12, month % 12 + 1, 1)
            add(
                tables["fx_rates"],
                currency=currency,
                rate_month=first_day,
                euros_per_unit=f"{rate:.4f}",
            )


def add_contracts(tables: Tables) -> None:
    rng = Random("contracts")
    currency = {row["team_id"]: rng.choice(list(EUROS_PER_UNIT)) for row in tables["teams"]}
    usual_fee = {row["driver_id"]: rng.randrange(30, 400) * 500 for row in tables["drivers"]}
    seats = {(row["season"], row["team_id"], row["driver_id"]) for row in tables["entries"]}
    for season, team, driver in sorted(seats):
        revisions = sorted(rng.sample(range(85, 335), rng.randint(1, 3)))
        starts = [date(season, 1, 1) + timedelta(day) for day in (0, *revisions)]
        fee = usual_fee[driver]
        for start, following in zip(starts, [*starts[1:], date(season + 1, 1, 1)], strict=True):
            fee += rng.randrange(1, 16) * 500
            add(
                tables["contracts"],
                terms_id=len(tables["contracts"]) + 1,
                driver_id=driver,
                team_id=team,
                valid_from=start,
                valid_to=following - timedelta(1),
                currency=currency[team],
                race_fee=fee,
                bonus_per_point=rng.randrange(4, 30) * 250,
                podium_bonus=rng.randrange(0, 12) * 5000,
            )


def add_fittings(tables: Tables) -> None:
    rng = Random("fittings")
    length = {row["race_id"]: row["course_length_km"] for row in tables["races"]}
    fitted: dict[tuple[Any, ...], tuple[int, int]] = {}
    serials: Counter[str] = Counter()
    for car in tables["results"]:
        season = car["race_id"] // 100
        laps = int(car["laps"] or 0) + rng.randint(25, 70)
        for component in ("engine", "gearbox"):
            key = season, car["team_id"], car["driver_id"], component
            serial, races_left = fitted.get(key, (0, 0))
            overhauled = races_left > 0 and rng.random() < 0.08
            if not races_left:
                serials[component] += 1
                serial, races_left = serials[component], rng.randint(2, 7)
            destroyed = car["position_text"] == "DNF" and rng.random() < 0.5
            fitted[key] = serial, 0 if destroyed else races_left - 1
            add(
                tables["component_fittings"],
                race_id=car["race_id"],
                car_number=car["car_number"],
                component=component,
                supplier=f"S{(int(car['team_id'][1:]) + season // 4) % 4 + 1}",
                serial_no=f"{component[0].upper()}-{serial:05}",
                overhauled="Y" if overhauled else "N",
                distance_km=round(laps * length[car["race_id"]]),
                revision=2 if rng.random() < 0.02 else 1,
                record_status="void" if rng.random() < 0.01 else "live",
            )


def add_events_and_tickets(tables: Tables) -> None:
    rng = Random("tickets")
    circuits = {row["circuit_id"]: row for row in tables["circuits"]}
    sale_numbers: Counter[str] = Counter()
    for race in tables["races"]:
        circuit = circuits[race["circuit_id"]]
        hour = rng.choice([13, 14, 15, 15, 17, 20]) - circuit["utc_offset_hours"]
        add(
            tables["race_events"],
            race_id=race["race_id"],
            starts_at=datetime.combine(race["race_date"], time()) + timedelta(hours=hour),
            base_purse_eur=rng.randrange(20, 45) * 100_000,
            hosting_fee_eur=rng.randrange(24, 90) * 250_000,
        )
        for line in range(20):
            agency = f"AG{line % 4 + 1}"
            sale_numbers[agency] += 1
            ticket_class = rng.choices(list(TICKET_PRICES), [5, 4, 1])[0]
            price = TICKET_PRICES[ticket_class] + 6 * rng.randint(0, 12)
            tickets = rng.randint(60, 500) if price > 1000 else rng.randint(800, 7000)
            status = "complimentary" if rng.random() < 0.07 else "paid"
            gross = tickets * price if status == "paid" else 0
            sold_on = race["race_date"] - timedelta(rng.randint(3, 200))
            sale = {
                "agency": agency,
                "sale_no": 1000 + sale_numbers[agency],
                "race_id": race["race_id"],
                "ticket_class": ticket_class,
                "tickets": tickets,
                "currency": CURRENCIES[circuit["region"]],
                "amount": gross,
                "tax": gross // 6,
                "commission": gross * (3 + line % 4) // 100,
                "status": status,
                "sold_on": sold_on,
                "settled_on": sold_on + timedelta(rng.randint(5, 45)),
                "loaded_on": sold_on + timedelta(1),
            }
            tables["ticket_sales"].append(sale)
            if status == "paid" and rng.random() < 0.05:
                refund = {
                    "status": "refunded",
                    "loaded_on": sold_on + timedelta(rng.randint(2, 30)),
                }
                tables["ticket_sales"].append(sale | refund)


def add_decisions(tables: Tables) -> None:
    """Real time and grid penalties, among invented fines and reprimands."""
    rng = Random("decisions")
    cases: dict[int, list[tuple[Row, str]]] = defaultdict(list)
    for car in tables["results"]:
        if car.pop("time_penalty"):
            cases[car["race_id"]].append((car, "time_penalty"))
        for sanction, chance in (("fine", 0.22), ("reprimand", 0.16)):
            if rng.random() < chance:
                cases[car["race_id"]].append((car, sanction))
    for car in tables["grid"]:
        if car["grid_penalty"]:
            cases[car["race_id"]].append((car, "grid_penalty"))
    for event in tables["race_events"]:
        heard = cases[event["race_id"]]
        # Distinct minutes, so that no two decisions of a race tie.
        before, after = (
            rng.sample(range(-3000, -120), len(heard)),
            rng.sample(range(10, 700), len(heard)),
        )
        timed = []
        for (car, sanction), early, late in zip(heard, before, after, strict=True):
            in_race = sanction == "time_penalty" or (
                sanction != "grid_penalty" and rng.random() < 0.6
            )
            timed.append((late if in_race else early, car["car_number"], sanction))
        for minutes, car_number, sanction in sorted(timed):
            issued_at = event["starts_at"] + timedelta(minutes=minutes)
            offence = rng.choice(list(FINES) if sanction == "fine" else DRIVING_OFFENCES)
            add(
                tables["steward_decisions"],
                case_no=10_001 + len(tables["steward_decisions"]),
                race_id=event["race_id"],
                car_number=car_number,
                panel=f"P{event['race_id'] % 100 // 2 % 3 + 1}",
                session="race" if minutes > 0 else "pre_race",
                offence=offence,
                sanction=sanction,
                fine_eur=FINES[offence] * rng.randint(1, 4) if sanction == "fine" else "",
                licence_points=0 if sanction == "fine" else rng.choice([0, 1, 1, 2, 2, 3]),
                status=rng.choices(
                    ["final", "upheld", "under_appeal", "overturned"], [78, 7, 7, 8]
                )[0],
                issued_at=issued_at,
                received_at=issued_at + timedelta(minutes=rng.randint(1, 9)),
            )


def add_payments(tables: Tables) -> None:
    rng = Random("payments")
    references: Counter[str] = Counter()
    for case in tables["steward_decisions"]:
        if case["sanction"] != "fine" or case["status"] == "overturned" or rng.random() < 0.08:
            continue
        bank, instalments = rng.choice(["B1", "B2", "B3"]), rng.choice([1, 1, 1, 2])
        day = case["issued_at"].date()
        for _ in range(instalments):
            day += timedelta(rng.randint(2, 55))
            references[bank] += 1
            add(
                tables["fine_payments"],
                line_id=len(tables["fine_payments"]) + 1,
                statement_id=f"{day:%Y%m}1",
                bank=bank,
                bank_reference=f"TR{references[bank]:05}",
                case_no=case["case_no"],
                amount_eur=case["fine_eur"] // instalments,
                value_date=day,
                status=rng.choices(["cleared", "pending", "held", "returned"], [84, 7, 5, 4])[0],
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path, help="holds F1DB's tables as NAME.csv.gz")
    tables = masked_tables(parser.parse_args().data_folder)
    add_reference_tables(tables)
    add_contracts(tables)
    add_fittings(tables)
    add_events_and_tickets(tables)
    add_decisions(tables)
    add_payments(tables)
    for name, rows in tables.items():
        with (SEEDS / f"raw_{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


if __name__ == "__main__":
    main()
