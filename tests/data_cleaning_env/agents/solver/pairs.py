"""Made-up dirty and clean tables, each with a structure that public benchmarks also have."""

from datetime import date, timedelta
from random import Random
from string import ascii_lowercase

from data_cleaning_env.agents.solver.inference import repair_by_inference
from data_cleaning_env.agents.solver.working_copy import WorkingCopy


def repaired(rows):
    sheet = WorkingCopy(list(rows[0]), [[at, *row.values()] for at, row in enumerate(rows, 1)])
    repair_by_inference(sheet)
    return [{name: sheet[name][at] for name in row} for at, row in enumerate(rows)]


def precision_and_recall(dirty, clean):
    cells = [
        (before[name], after[name], truth[name])
        for before, after, truth in zip(dirty, repaired(dirty), clean, strict=True)
        for name in truth
    ]
    right = sum(before != after == truth for before, after, truth in cells)
    changed = sum(before != after for before, after, _ in cells)
    return right / max(changed, 1), right / sum(before != truth for before, _, truth in cells)


def word(rng, syllables=3):
    parts = (rng.choice("bcdfghklmnprstvw") + rng.choice("aeiou") for _ in range(syllables))
    return "".join(parts).capitalize()


def typo(rng, value):
    at = rng.randrange(len(value))
    letter = rng.choice(ascii_lowercase)
    return value[:at] + rng.choice([letter, "", value[at] + letter]) + value[at + 1 :]


def corrupted(rng, clean, rate, corrupters):
    return [
        row | {name: corrupt(row) for name, corrupt in corrupters.items() if rng.random() < rate}
        for row in clean
    ]


def departures(seed):
    """Thirty websites, of very different care, report the times of the same eighty trains."""
    rng = Random(seed)

    def time():
        return f"{rng.randint(1, 12)}:{rng.randrange(60):02} {rng.choice('ap')}.m."

    facts = ("planned_start", "start", "planned_end", "end")
    trains = {f"{word(rng, 1)}-{n}": {fact: time() for fact in facts} for n in range(100, 180)}
    rumours = {(train, fact): [time(), time()] for train in trains for fact in facts}
    dirty, clean = [], []
    for site in (word(rng).lower() for _ in range(30)):
        care = rng.choice([0.2, 0.4, 0.7, 0.95])
        for train, truth in trains.items():
            if rng.random() < 0.8:
                clean.append({"row": str(len(clean)), "site": site, "train": train, **truth})
                wrong = {
                    fact: rng.choice(["", *rumours[train, fact], f"{truth[fact]} (estimated)"])
                    for fact in facts
                    if rng.random() > care
                }
                dirty.append(clean[-1] | wrong)
    return dirty, clean


def taxpayers(seed, rows=3000):
    """Postcodes settle towns and states; names recur; an export has left marks on some values."""
    rng = Random(seed)
    states = [word(rng, 1).upper() + letter for letter in "ABCDEFGHIJKLMNOP"]
    towns = [(word(rng, 4), rng.choice(states)) for _ in range(rows // 30)]
    places = {f"{code:05}": rng.choice(towns) for code in rng.sample(range(99999), rows // 12)}
    names = [rng.choice(["", "", "", "O'"]) + word(rng, 2) for _ in range(400)]
    clean = [
        {
            "name": rng.choice(names),
            "phone": f"{rng.randint(200, 999)}-{rng.randrange(10000):04}",
            "town": places[code][0],
            "state": places[code][1],
            "postcode": code,
            "married": rng.choice("YN"),
            "salary": str(rng.randrange(5, 100) * 1000),
        }
        for code in rng.choices(list(places), k=rows)
    ]
    corrupters = {
        "name": lambda row: row["name"].replace("'", "''"),
        "phone": lambda row: row["phone"].replace("-", rng.choice(["", " ", "."])),
        "town": lambda row: rng.choice([typo(rng, row["town"]), rng.choice(towns)[0], ""]),
        "state": lambda row: rng.choice([row["state"] + "~!", rng.choice(states)]),
        "postcode": lambda row: row["postcode"].lstrip("0"),
        "married": lambda row: row["married"] + "~!",
        "salary": lambda row: rng.choice([f"{int(row['salary']):,}", f"${row['salary']}"]),
    }
    return corrupted(rng, clean, 0.04, corrupters), clean


def films(seed):
    """Two catalogues poured into one table: no dependencies, but two ways to write everything."""
    rng = Random(seed)
    genres = ["Comedy", "Drama", "Thriller", "Documentary", "Science Fiction", "Western"]
    clean = [
        {
            "title": f"{word(rng)} {word(rng, 2)}{rng.choice(['', 'é', 'ñ'])}",
            "released": str(date(1950, 1, 1) + timedelta(rng.randrange(25_000))),
            "length": f"{rng.randint(61, 179)} min",
            "genre": rng.choice(genres),
            "rating": rng.choice(["", *[f"{rng.uniform(2, 9):.1f}"] * 5]),
        }
        for _ in range(800)
    ]
    corrupters = {
        "title": lambda row: rng.choice(
            [row["title"].encode().decode("cp1252"), row["title"] + " "]
        ),
        "released": lambda row: "{1}/{2}/{0}".format(*row["released"].split("-")),
        "length": lambda row: "{} hr. {} min.".format(*divmod(int(row["length"][:-4]), 60)),
        "genre": lambda row: rng.choice([typo(rng, row["genre"]), row["genre"].upper()]),
        "rating": lambda row: row["rating"].replace(".", ",") or rng.choice(["N/A", "-", "null"]),
    }
    return corrupted(rng, clean, 0.15, corrupters), clean
