"""Writes the seeds of projects/retail: `python scripts/project_seeds/retail.py DATA_FOLDER`.

Invoices, their lines and product names are UCI Online Retail's. The other tables are invented.
"""

import csv
import gzip
import sys
from collections import Counter, defaultdict
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random
from statistics import mode
from typing import Any

Row = dict[str, Any]
SEEDS = Path(__file__).parents[2] / "projects" / "retail" / "seeds"
DAY, NEW_YEAR, LAST_DAY = timedelta(days=1), date(2011, 1, 1), date(2011, 3, 31)
CLOSURES = {date(2011, 1, 28): "Stocktake", date(2011, 2, 16): "Racking inspection"}
ITEM_TYPES = {"POST": "postage", "DOT": "postage", "C2": "postage", "M": "manual", "S": "sample"}
ITEM_TYPES |= {"D": "discount", "AMAZONFEE": "fee", "BANK CHARGES": "fee"}
CATEGORIES = {
    "kitchen": ("CAKE", "TEA", "JAM", "PANTRY", "MUG", "TIN", "BAKING", "PLATE", "BOWL", "JUG"),
    "bags": ("BAG", "PURSE", "SHOPPER"),
    "lighting": ("LIGHT", "CANDLE", "LANTERN"),
    "party": ("BUNTING", "CARD", "WRAP", "PAPER", "PARTY", "GAME", "RIBBON"),
}
EURO_VAT = {"Germany": 19, "France": 19.6, "EIRE": 21, "Belgium": 21, "Spain": 18, "Italy": 20}
EURO_VAT |= {"Netherlands": 19, "Portugal": 23, "Finland": 23, "Cyprus": 15, "Austria": 20}
EURO_VAT |= {"Greece": 23}
VAT = EURO_VAT | {"United Kingdom": 20, "Sweden": 25, "Poland": 23, "Denmark": 25}
VAT |= {"Czech Republic": 20}
SUPPLIERS = [
    ("S01", "China", "USD", "0.110", "0.060"),
    ("S02", "China", "USD", "0.090", "0.047"),
    ("S03", "India", "USD", "0.130", "0.037"),
    ("S04", "Portugal", "EUR", "0.050", "0.000"),
    ("S05", "United Kingdom", "GBP", "0.020", "0.000"),
    ("S06", "Vietnam", "USD", "0.120", "0.065"),
]
# Carrier, region, base charge, charge per kilogram and promised days in transit.
SERVICES = [
    ("kestrel", "uk", 3.9, 0.16, 1),
    ("pennine", "uk", 3.2, 0.14, 2),
    ("albion", "uk", 2.7, 0.12, 3),
    ("meridian", "eu", 8.5, 0.45, 4),
    ("meridian", "rest_of_world", 17.0, 1.6, 6),
]
CARD_FEES = {"tillgate": 0.019, "cardharbour": 0.024, "paywren": 0.029}
CLEARING_DAYS = {"bank_transfer": 2, "direct_debit": 3, "cheque": 5}
RETURN_NOTES = {
    "DMG": "Arrived broken",
    "WRG": "Wrong item picked",
    "NLR": "No longer required",
    "LTE": "Arrived too late",
    "OTH": "No reason given",
}
SCANS = {"COL": "Collected", "HUB": "Sorted at hub", "ATT": "No answer", "DEL": "Signed for"}
# Rows dated after the last day have not reached the warehouse yet.
ARRIVES_ON = {"payments": "statement_date", "disputes": "raised_on", "parcels": "despatched_on"}
ARRIVES_ON |= {"tracking_events": "file_date"}

tables: dict[str, list[Row]] = defaultdict(list)


def add(table: str, **row: Any) -> Row:
    tables[table].append(row)
    return row


def read(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def money(amount: float | Decimal) -> Decimal:
    return Decimal(f"{amount:.2f}")


def working_day(day: date, later: int = 0) -> date:
    """The first working day on or after `day`, moved on by `later` working days."""
    while day.weekday() > 4 or day in CLOSURES:
        day += DAY
    return working_day(day + DAY, later - 1) if later else day


def ranges(starts: list[date]) -> list[Row]:
    ends = [start - DAY for start in starts[1:]]
    return [{"valid_from": a, "valid_to": b} for a, b in zip(starts, [*ends, None], strict=True)]


def item_type(code: str) -> str:
    return "voucher" if code.startswith("gift") else ITEM_TYPES.get(code, "goods")


def region(country: str) -> str:
    return "uk" if country == "United Kingdom" else "eu" if country in VAT else "rest_of_world"


def currency(country: str) -> str:
    if country in EURO_VAT:
        return "EUR"
    return "GBP" if country in VAT or country == "Channel Islands" else "USD"


def add_exchange_rates() -> dict[tuple[str, date], float]:
    rng, rates = Random("fx"), {}
    for code, rate in {"EUR": 0.852, "GBP": 1.0, "USD": 0.641}.items():
        for day in (NEW_YEAR + n * DAY for n in range(-14, 90)):
            if code != "GBP" and day.weekday() < 5:
                rate *= 1 + rng.gauss(0, 0.005)
            rates[code, day] = rate
            row = {"rate_date": day, "currency": code, "gbp_per_unit": f"{rate:.5f}"}
            add("fx_rates", **row, published_at=datetime.combine(day, time(16, 30)))
    return rates


def add_reference_tables(countries: set[str]) -> None:
    rng = Random("reference")
    add("reporting_period", first_day=date(2011, 1, 4), last_day=LAST_DAY)
    for day, reason in CLOSURES.items():
        add("closures", closed_on=day, reason=reason)
    for country in sorted(countries):
        add("countries", country=country, region=region(country), vat_percent=VAT.get(country, 0))
    for supplier in SUPPLIERS:
        columns = ("supplier_id", "origin_country", "currency", "freight_rate", "duty_rate")
        add("suppliers", **dict(zip(columns, supplier, strict=True)))
    for carrier, zone, base, per_kg, days in SERVICES:
        for week, span in enumerate(ranges([date(2010, 12, 27) + 7 * n * DAY for n in range(15)])):
            row = {"carrier": carrier, "region": zone, **span, "transit_days": days}
            row |= {"base_charge": money(base * (1.04 if week > 6 else 1)), "per_kg": money(per_kg)}
            add("carrier_rates", **row, fuel_percent=round(6 + week / 3 + rng.uniform(-1, 1), 1))


def add_products(names: dict[str, str], lines: list[Row], rates: dict[Any, float]) -> None:
    rng, prices = Random("products"), defaultdict(list)
    for line in lines:
        prices[line["StockCode"]].append(float(line["UnitPrice"]))
    for code in sorted(prices):
        row = add("products", stock_code=code, description=names[code], item_type=item_type(code))
        row |= {"category": None, "supplier_id": None, "list_price": None}
        if row["item_type"] != "goods":
            continue
        number = rng.randrange(len(SUPPLIERS))
        supplier, _, bought_in, _, _ = SUPPLIERS[number]
        price = mode([p for p in prices[code] if p] or [1.25])
        matches = (c for c, words in CATEGORIES.items() if any(w in names[code] for w in words))
        row |= {"category": next(matches, "home"), "supplier_id": supplier}
        row |= {"list_price": money(price)}
        cost = price * rng.uniform(0.36, 0.56) / rates[bought_in, NEW_YEAR]
        carton = rng.choice([6, 12, 24] if price > 2 else [24, 48, 96])
        starts = [NEW_YEAR + (after + 3 * number) * DAY for after in (17, 39, 62)]
        for span in ranges([NEW_YEAR, *starts]):
            quote = {"unit_cost": f"{cost:.4f}", "carton_size": carton}
            add("product_costs", stock_code=code, supplier_id=supplier, **span, **quote)
            cost *= rng.uniform(0.98, 1.08)


def add_customer(customer: int, country: str) -> Row:
    """Adds the account with its terms and desks, and returns how it orders and pays."""
    rng = Random(f"customer {customer}")
    if rng.random() < (0.05 if region(country) == "uk" else 0.15):
        country = rng.choice(["United Kingdom", "EIRE", "Netherlands", "Channel Islands"])
    kinds = ["shop", "online_seller", "distributor", "charity", "staff"]
    verified = [None, date(2010, 6, 1), NEW_YEAR + rng.randint(25, 70) * DAY]
    add(
        "customers",
        customer_id=customer,
        # A group's accounts share a remainder, so that a sample by account keeps groups whole.
        group_no=customer // 90 * 3 + customer % 3 if rng.random() < 0.25 else None,
        account_type=rng.choices(kinds, [58, 20, 12, 6, 4])[0],
        billing_country=country,
        opened_on=NEW_YEAR - rng.randint(220, 1500) * DAY,
        vat_verified_on=rng.choices(verified, [15, 25, 60])[0],
    )
    for table, column, values in (
        ("credit_terms", "terms_days", [7, 14, 21, 30]),
        ("account_desks", "desk", ["key_accounts", "independents", "new_business", "online"]),
    ):
        changed = [NEW_YEAR + rng.randint(15, 80) * DAY] if rng.random() < 0.3 else []
        spans = ranges([date(2010, 7, 1), *changed])
        for span, value in zip(spans, rng.sample(values, 2), strict=False):
            add(table, customer_id=customer, **span, **{column: value})
    return {
        "channel": rng.choice(["trade_portal", "telesales", "edi"]),
        "provider": rng.choices([*CLEARING_DAYS, *CARD_FEES], [26, 15, 14, 15, 15, 15])[0],
        "days_to_pay": rng.choice([4, 8, 13, 20, 32]),
    }


def add_payments(invoice: Row, habits: Row, rng: Random) -> None:
    provider, total = habits["provider"], invoice["document_total"]
    day = invoice["invoiced_at"].date()
    if invoice["customer_id"] and rng.random() < 0.12:
        raised = day + rng.randint(2, 9) * DAY
        resolved = raised + rng.randint(5, 70) * DAY
        row = {"invoice_no": invoice["invoice_no"], "raised_on": raised}
        row |= {"resolved_on": resolved if resolved <= LAST_DAY else None}
        add("disputes", **row, amount=money(float(total) * rng.uniform(0.1, 0.7)))
        day = resolved
    elif invoice["customer_id"] and rng.random() < 0.07:
        return
    day += round(habits["days_to_pay"] * rng.uniform(0.4, 1.5)) * DAY
    parts = [total]
    if provider in CLEARING_DAYS:
        half = money(total / 2)
        parts = rng.choices([parts, [half, total - half], [half]], [86, 9, 5])[0]
    for amount in parts:
        unreferenced = provider in CLEARING_DAYS and rng.random() < 0.03
        add(
            "payments",
            provider=provider,
            transaction_no=f"T{400000 + len(tables['payments'])}",
            customer_id=invoice["customer_id"],
            reference=None if unreferenced else invoice["invoice_no"],
            paid_on=day,
            cleared_on=working_day(day, CLEARING_DAYS.get(provider, 1)),
            statement_date=working_day(day),
            currency=invoice["currency"],
            amount=amount,
            fee=money(float(amount) * CARD_FEES[provider] + 0.02 if provider in CARD_FEES else 0),
            status="FAILED" if rng.random() < 0.03 else "SETTLED",
        )
        day += rng.choice([0, 7, 14]) * DAY


def add_parcels(invoice: Row, units: int, rng: Random) -> None:
    ordered = invoice["invoiced_at"]
    carrier, _, _, _, days = rng.choice([s for s in SERVICES if s[1] == region(invoice["country"])])
    missed_van = ordered.hour >= rng.randint(12, 17)
    day = working_day(ordered.date() + missed_van * DAY, rng.choices([0, 1, 2], [88, 9, 3])[0])
    count = 2 if units > 40 and rng.random() < 0.4 else 1
    for _ in range(count):
        number = len(tables["parcels"])
        weight = min(29.0, 0.4 + units / count * rng.uniform(0.08, 0.25)) * rng.uniform(0.85, 1)
        label = {"carrier": carrier, "tracking_no": f"{carrier[0].upper()}{7100000 + number * 7}"}
        row = {"parcel_id": 10001 + number, "invoice_no": invoice["invoice_no"], **label}
        row |= {"bench": rng.choice(["B1", "B2", "B3"]), "despatched_on": day}
        add("parcels", **row, weight=f"{weight:.1f}", volume=round(weight * rng.uniform(3, 8), 1))
        due = working_day(day, max(1, days + rng.choices([-1, 0, 1, 2], [25, 62, 9, 4])[0]))
        scans = [("COL", day, 17), ("HUB", day, rng.randint(20, 23))]
        if rng.random() < 0.1:
            scans.append(("ATT", due, rng.randint(8, 16)))
            due = working_day(due, 1)
        if rng.random() > 0.025:
            scans.append(("DEL", due, rng.randint(8, 16)))
        for code, on, hour in scans:
            scan = {"scan_code": code, "scan_text": SCANS[code], "file_date": on}
            at = datetime.combine(on, time(hour, rng.randrange(60)))
            add("tracking_events", **label, **scan, scanned_at=at)
        day = working_day(day, rng.choice([0, 1, 2]))


def add_inspection(line: Row, credited: date, last_sold: date, rng: Random) -> None:
    received = max(last_sold, credited - rng.randint(0, 2) * DAY)
    code = rng.choices(list(RETURN_NOTES), [32, 22, 26, 10, 10])[0]
    add(
        "return_inspections",
        credit_note_no=line["invoice_no"],
        line_no=line["line_no"],
        requested_on=max(last_sold, received - rng.randint(2, 9) * DAY),
        received_on=received,
        reason_code=code,
        note=RETURN_NOTES[code],
        grade=rng.choices("ABC", [0, 3, 7] if code == "DMG" else [6, 3, 1])[0],
    )


def add_documents(headers: list[Row], lines: list[Row], rates: dict[Any, float]) -> None:
    by_invoice, accounts = defaultdict(list), {}
    last_sold: dict[tuple[str, str], date] = {}
    for line in lines:
        by_invoice[line["InvoiceNo"]].append(line)
    for header in sorted(headers, key=lambda h: (h["InvoiceDate"], h["InvoiceNo"])):
        number, customer, country = header["InvoiceNo"], header["CustomerID"], header["Country"]
        if not (own := by_invoice[number]):
            continue
        rng, at = Random(number), datetime.fromisoformat(header["InvoiceDate"])
        day, is_credit = at.date(), number.startswith("C")
        net = sum(int(line["Quantity"]) * float(line["UnitPrice"]) for line in own)
        if customer and customer not in accounts:
            accounts[customer] = add_customer(int(customer), country)
        guest = {"channel": "web_shop" if net else "stock_control", "days_to_pay": 0}
        habits = accounts.get(customer, guest | {"provider": rng.choice(list(CARD_FEES))})
        channel, billed_in = habits["channel"], currency(country)
        gross = net * (1.2 if region(country) == "uk" else 1) / rates[billed_in, day.replace(day=1)]
        invoice = add("invoices", invoice_no=number, invoiced_at=at, customer_id=customer)
        invoice |= {"country": country, "channel": channel, "currency": billed_in}
        invoice |= {"document_total": money(gross)}
        # Each channel's exporter is upgraded twice in February, on days of its own.
        upgrades = [first + Random(channel).randrange(6) for first in (35, 48)]
        release = 4 + sum(day >= NEW_YEAR + after * DAY for after in upgrades)
        units = 0
        for line in own:
            code, quantity = line["StockCode"], int(line["Quantity"])
            row = add("invoice_lines", invoice_no=number, line_no=line["line_no"], stock_code=code)
            row |= {"quantity": quantity, "unit_price": line["UnitPrice"], "channel": channel}
            row |= {"export_release": release, "exported_on": day}
            if item_type(code) == "goods" and is_credit:
                add_inspection(row, day, last_sold.get((customer, code), NEW_YEAR), rng)
            elif item_type(code) == "goods":
                last_sold[customer, code] = day
                units += quantity
        if not is_credit and net > 0:
            add_payments(invoice, habits, rng)
        if units > 0 and channel != "stock_control":
            add_parcels(invoice, units, rng)


def narrow_catalogue(lines: list[Row]) -> list[Row]:
    """Keeps the most often returned products and some of the long tail, with their charges."""
    goods = [line for line in lines if item_type(line["StockCode"]) == "goods"]
    returns = Counter(line["StockCode"] for line in goods if line["InvoiceNo"].startswith("C"))
    codes = sorted({line["StockCode"] for line in goods})
    kept = {*sorted(codes, key=lambda code: -returns[code])[:64], *codes[::45]}
    emptied = {line["InvoiceNo"] for line in goods}
    emptied -= {line["InvoiceNo"] for line in goods if line["StockCode"] in kept}
    dropped = set(codes) - kept
    return [x for x in lines if x["StockCode"] not in dropped and x["InvoiceNo"] not in emptied]


def main(folder: Path) -> None:
    headers, lines = read(folder / "invoices.csv.gz"), read(folder / "lines.csv.gz")
    names = {row["StockCode"]: row["Description"] for row in read(folder / "products.csv.gz")}
    seen: Counter[str] = Counter()
    for line in lines:
        seen[line["InvoiceNo"]] += 1
        line["line_no"] = seen[line["InvoiceNo"]]
    lines, rates = narrow_catalogue(lines), add_exchange_rates()
    add_reference_tables({header["Country"] for header in headers})
    add_products(names, lines, rates)
    add_documents(headers, lines, rates)
    for name, column in ARRIVES_ON.items():
        tables[name] = [row for row in tables[name] if row[column] <= LAST_DAY]
    SEEDS.mkdir(exist_ok=True)
    for name, rows in tables.items():
        with (SEEDS / f"raw_{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
