import datetime
import html
import re
from collections import Counter, defaultdict
from decimal import Decimal
from statistics import mean

import pytest
from rapidfuzz.distance import OSA, Levenshtein

from data_cleaning_env.tasks.generated.discovery import corruptions, domains
from data_cleaning_env.tasks.generated.forms import Category, folded
from data_cleaning_env.tasks.generated.words import NICKNAMES
from tests.data_cleaning_env.tasks.generated.making import domain_of, generated, grade_of, kinds_in

LAYOUTS = ("%B %d, %Y", "%d %b %Y", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y")


def days_since(start, date):
    return (datetime.date.fromisoformat(date) - datetime.date.fromisoformat(start)).days


def readings(text):
    for layout in LAYOUTS:
        try:
            yield datetime.datetime.strptime(text, layout).date().isoformat()
        except ValueError:
            continue


def in_other_units(value):
    number = Decimal(value)
    return {number * 10, number * 100, number * 1000, number * 9 / 5 + 32}


# How each kind's dirty value stands to the true one.
EFFECTS = {
    "broken_arithmetic": lambda dirty, truth: 0.4 < float(dirty) / float(truth) < 2.1,
    "broken_dependency": lambda dirty, truth: dirty != "",
    "category_spelling": lambda dirty, truth: folded(truth).startswith(folded(dirty)),
    "code_format": lambda dirty, truth: re.sub(r"\W", "", dirty) == re.sub(r"\W", "", truth),
    "date_format": lambda dirty, truth: truth in readings(dirty),
    "date_serial": lambda dirty, truth: float(dirty) == days_since("1899-12-30", truth),
    "day_month_swap": lambda dirty, truth: dirty == f"{truth[:4]}-{truth[8:]}-{truth[5:7]}",
    "decimal_comma": lambda dirty, truth: dirty.replace(".", "").replace(",", ".") == truth,
    "flipped_sign": lambda dirty, truth: dirty in (f"-{truth}", f"({truth})"),
    "html_entities": lambda dirty, truth: html.unescape(dirty) == truth,
    "keyboard_typo": lambda dirty, truth: OSA.distance(dirty, truth) == 1,
    "letter_case": lambda dirty, truth: dirty.lower() == truth.lower(),
    "lost_zeros": lambda dirty, truth: dirty.zfill(len(truth)) == truth,
    "merged_columns": lambda dirty, truth: dirty == "" or dirty.startswith(f"{truth} "),
    "missing_value": lambda dirty, truth: dirty == "",
    "mojibake": lambda dirty, truth: dirty.encode("cp1252").decode() == truth,
    "number_format": lambda dirty, truth: Decimal(dirty.replace(",", "")) == Decimal(truth),
    "ocr_typo": lambda dirty, truth: (
        Levenshtein.distance(dirty.replace("rn", "m"), truth.replace("rn", "m")) <= 1
    ),
    "placeholder": lambda dirty, truth: truth == "",
    "scientific_id": lambda dirty, truth: truth == "" and re.fullmatch(r"\d\.\d\dE\+1\d", dirty),
    "stray_spaces": lambda dirty, truth: " ".join(dirty.split()) == truth,
    "swapped_columns": lambda dirty, truth: dirty and truth,
    "truncated_text": lambda dirty, truth: len(dirty) >= 3 and truth.startswith(dirty),
    "two_digit_year": lambda dirty, truth: dirty[2:] == truth[2:] and dirty[:2] in ("00", "20"),
    "unit_in_number": lambda dirty, truth: re.findall(r"-?[\d.]+", dirty) == [truth],
    "unix_time": lambda dirty, truth: (
        int(dirty) / days_since("1970-01-01", truth) in (864e2, 864e5)
    ),
    "wrapped_quotes": lambda dirty, truth: dirty.strip("=\"'") == truth,
    "wrong_unit": lambda dirty, truth: Decimal(dirty) in in_other_units(truth),
}


@pytest.fixture(scope="module", params=[30, 400])
def crowded(request):
    """Tables in which every kind competes for the same cells."""
    reset = {"corruptions": list(corruptions()), "error_rate": 0.3, "rows": request.param}
    seeds = range(4 if request.param < 100 else 1)
    return [generated(domain=name, seed=seed, **reset) for name in domains() for seed in seeds]


def rules_of(instance):
    return domains()[domain_of(instance)].dictionary


def first_entries(instance):
    repeats = {again for _, again in instance.duplicates}
    return [row for row in range(len(instance.rows)) if row not in repeats]


@pytest.mark.parametrize("kind", sorted(set(corruptions()) - {"duplicate"}))
def test_a_kind_has_its_effect_and_no_other(kind):
    for seed in range(8):
        instance = generated(corruptions=[kind], seed=seed)
        assert set(kinds_in(instance)) == {kind}
        for (row, place), error in instance.errors.items():
            dirty = instance.rows[row][place]
            assert dirty != error.truth
            assert EFFECTS[kind](dirty, error.truth), (dirty, error.truth)


@pytest.mark.parametrize("kind", corruptions())
def test_a_kind_is_recovered_from_observations_alone(kind):
    for seed in range(4):
        reset = {"task_id": "clean_small", "corruptions": [kind], "seed": seed}
        assert grade_of("solver", **reset)["outcome"] == 1


@pytest.mark.parametrize("domain", domains())
def test_all_kinds_at_once_are_recovered(domain):
    reset = {"corruptions": list(corruptions()), "error_rate": 0.3, "domain": domain, "rows": 80}
    assert grade_of("solver", task_id="clean_small", seed=0, **reset)["outcome"] == 1


def test_the_truth_keeps_the_dictionary_and_the_source_is_never_dirty(crowded):
    for instance in crowded:
        truth, columns = instance.truth(), rules_of(instance).columns
        for row in first_entries(instance):
            assert all(map(lambda column, value: column.holds(value), columns, truth[row]))
        assert not any(columns[place].source for _, place in instance.errors)


def test_a_value_that_lost_its_meaning_is_outvoted_by_intact_rows(crowded):
    checked = 0
    for instance in crowded:
        for place, column in enumerate(rules_of(instance).columns):
            if column.follows is None:
                continue
            by, intact, doubtful = instance.columns.index(column.follows), Counter(), Counter()
            lossy = {"broken_dependency", "missing_value"}
            if not isinstance(column.form, Category):
                lossy |= {"keyboard_typo", "truncated_text"}
            for row in first_entries(instance):
                error, group = instance.errors.get((row, place)), instance.rows[row][by]
                if error is None and (row, by) not in instance.errors:
                    intact[group] += 1
                elif error is not None and error.kind in lossy:
                    assert (row, by) not in instance.errors
                    doubtful[group] += 1
            assert all(intact[group] > max(count, 1) for group, count in doubtful.items())
            checked += len(doubtful)
    assert checked > 50


def test_a_lost_result_keeps_its_inputs(crowded):
    checked = 0
    for instance in crowded:
        columns = rules_of(instance).columns
        for (row, place), error in instance.errors.items():
            formula = columns[place].formula
            if formula and error.kind in ("broken_arithmetic", "missing_value"):
                for name in (formula.left, formula.right):
                    assert (row, instance.columns.index(name)) not in instance.errors
                checked += 1
    assert checked > 20


def test_a_misspelt_category_has_one_meaning(crowded):
    meanings = defaultdict(set)
    for instance in crowded:
        columns = rules_of(instance).columns
        for (row, place), error in instance.errors.items():
            if isinstance(columns[place].form, Category) and error.kind in (
                "keyboard_typo",
                "ocr_typo",
                "category_spelling",
                "truncated_text",
            ):
                meanings[columns[place].form, instance.rows[row][place]].add(error.truth)
    assert len(meanings) > 50
    assert all(len(truths) == 1 for truths in meanings.values())


@pytest.mark.parametrize(
    ("spelling", "is_clear"),
    [
        ("Cheq", True),
        ("Cadr", False),
        ("Ca", False),
        ("Cart", False),
        ("Crd", True),
        ("N/A", False),
    ],
)
def test_a_spelling_that_could_be_another_value_is_not_used(spelling, is_clear):
    meant = "Cheque" if spelling == "Cheq" else "Card"
    assert Category(("Card", "Cart", "Cheque")).points_only_to(spelling, meant) is is_clear


def test_a_swap_takes_a_whole_source_and_proves_itself():
    for seed in range(15):
        instance = generated(corruptions=["day_month_swap"], error_rate=0.001, seed=seed)
        (place,) = {place for _, place in instance.errors}
        (source,) = {instance.rows[row][-1] for row, _ in instance.errors}
        dates = {at: row[place] for at, row in enumerate(instance.rows) if row[-1] == source}
        assert sum(date[5:7] > "12" for date in dates.values()) >= 2
        untouched = [date for at, date in dates.items() if (at, place) not in instance.errors]
        assert all(date[5:7] == date[8:] for date in untouched)


def test_an_ambiguous_layout_has_days_that_prove_its_order():
    ambiguous = 0
    for seed in range(30):
        instance = generated(corruptions=["date_format"], error_rate=0.01, seed=seed)
        counts = defaultdict(list)
        for row, place in instance.errors:
            counts[place].append(len(set(readings(instance.rows[row][place]))))
        for each in counts.values():
            assert max(each) == 1 or each.count(1) >= 2
            ambiguous += max(each) > 1
    assert ambiguous


def test_dirt_of_one_period_is_a_run_of_dates():
    instance = generated("medium", domain="sensor_readings", corruptions=["date_serial"], seed=1)
    place = instance.columns.index("measured_on")
    by_date = sorted(
        (row[place], (at, place) in instance.errors) for at, row in enumerate(instance.truth())
    )
    marks = "".join("x" if is_dirty else "." for _, is_dirty in by_date)
    assert 1 <= len(re.findall("x+", marks)) <= 2 < marks.count("x")


def test_duplicates_share_a_key_differ_in_three_ways_and_sit_anywhere():
    instance = generated(domain="customers", corruptions=["duplicate"], rows=2_000, seed=0)
    pairs = [
        [dict(zip(instance.columns, instance.rows[at], strict=True)) for at in pair]
        for pair in instance.duplicates
    ]
    assert all(folded(a["phone"]) == folded(b["phone"]) for a, b in pairs)
    assert all(a["date_of_birth"] == b["date_of_birth"] for a, b in pairs)
    assert all(a["customer_no"] != b["customer_no"] for a, b in pairs)
    assert any(NICKNAMES.get(a["first_name"]) == b["first_name"] for a, b in pairs)
    assert any(OSA.distance(a["last_name"], b["last_name"]) == 1 for a, b in pairs)
    assert any(a["phone"] != b["phone"] for a, b in pairs)
    assert 900 < mean(at for pair in instance.duplicates for at in pair) < 1_100
    assert sum(again - first == 1 for first, again in instance.duplicates) < 5
