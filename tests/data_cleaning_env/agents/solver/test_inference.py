from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.data_cleaning_env.agents.solver import pairs
from tests.data_cleaning_env.agents.solver.pairs import repaired

PAIRS = [pairs.departures, pairs.taxpayers, pairs.films]


@pytest.mark.parametrize("make", PAIRS)
@pytest.mark.parametrize("seed", range(2))
def test_repairs_tables_of_other_structures(make, seed):
    precision, recall = pairs.precision_and_recall(*make(seed))
    assert precision > 0.95
    assert recall > 0.85


@pytest.mark.parametrize("make", PAIRS)
def test_leaves_their_clean_versions_alone(make):
    _, clean = make(0)
    assert repaired(clean) == clean


def column(usual, odd):
    return [{"value": value} for value in [*usual * 20, odd]]


@pytest.mark.parametrize(
    ("usual", "odd", "mended"),
    [
        (["12", "16", "8.4"], "12.0 oz.", "12"),
        (["0.05", "0.061"], "0.055999999999999994%", "0.056"),
        (["0.05", "0.061"], "5.5%", "0.055"),
        (["12.50", "3.99"], "7.5", "7.50"),
        (["12.50", "3.99"], "1O.25", "10.25"),
        (["12", "7"], "N/A", ""),
        (["1,200", "75"], "34000", "34,000"),
        (["1200", "75"], "34,000", "34000"),
        (["01001", "35233"], "2134", "02134"),
        (["205-325-8100"], "(334) 793 8701", "334-793-8701"),
        (["37 patients", "8 patients"], "619 paxienxs", "619 patients"),
        (["3/25/2020", "11/2/2021"], "2020-07-04", "7/4/2020"),
        (["2020-03-25", "2021-11-02"], "44000", "2020-06-18"),
        (["3/25/20", "11/2/21"], "2020-07-04", "7/4/20"),
        (["25/3/20", "2/11/21"], "4/7/2020", "4/7/20"),
        (["5 May 1990 (UK)", "2 June 2001 (USA)"], "Dec 1, 1995 (UK)", "1 December 1995 (UK)"),
        (["Ann Lee,Bo Ray", "Cy Wu,Ann Lee"], "Bo Ray, Cy Wu", "Bo Ray,Cy Wu"),
        (["1990", "2001"], "(1995)", "1995"),
        (["6.5", "8.1"], "7.7/10", "7.7"),
        (["101-109", "3-17"], "12-Jul", "7-12"),
        (["", *map(str, range(1, 13))], "-1", ""),
        (["Cardiology", "Oncology"], "Cardiol.", "Cardiology"),
        (["Zürich", "Bern"], "GenÃ¨ve", "Genève"),
    ],
)
def test_mends_the_odd_value(usual, odd, mended):
    assert repaired(column(usual, odd))[-1] == {"value": mended}


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        (["DE", "FR"], "NA"),
        (["Turin", "Milan"], "None"),
        (["12", "40"], "9000000"),
        (["12", "40"], "12B"),
        (["12", "40"], "3/10"),
        (["", *map(str, range(13))], "-1"),
        (["Ann Lee,Bo Ray", "Cy Wu,Ann Lee"], "Al Day, Jr."),
        (["12", "40"], "12.5"),
        (["12.5", "3.99", "4.25", "7.75"], "8.1"),
        (["5 kg", "12 kg"], "5 mg"),
        (["37 patients", "8 patients"], "1 patient"),
        (["Class I", "Other"], "Class II"),
        (["Grade A+", "Other"], "Grade A"),
        (["Room 101", "Hall"], "Room 102"),
        (["2020-03-25", "2021-11-02"], "03/04/2020"),
        (["2020-03-25", "2021-11-02"], "1920-01-01"),
    ],
)
def test_keeps_a_value_that_only_looks_wrong(usual, odd):
    assert repaired(column(usual, odd))[-1] == {"value": odd}


def towns():
    return [
        {"town": f"Town {n}", "state": f"State {n // 2}", "shop": f"{n}-{visit // 3}"}
        for n in range(30)
        for visit in range(12)
    ]


def test_outvotes_a_lone_wrong_value():
    dirty = towns()
    dirty[0]["state"] = "State 9"
    assert repaired(dirty) == towns()


def test_keeps_a_second_town_of_the_same_name():
    rows = [*towns(), *[{"town": "Town 0", "state": "State 9", "shop": "far"}] * 3]
    assert repaired(rows) == rows


def test_splits_a_value_merged_into_its_neighbour():
    clean = [{"town": f"Port {n}", "state": ["OR", "ME", "TX"][n % 3]} for n in range(90)]
    dirty = [{"town": f"{row['town']} {row['state']}", "state": ""} for row in clean[:5]]
    assert repaired(dirty + clean[5:]) == clean


def test_exchanges_swapped_neighbours():
    rng = Random(0)
    clean = [{"name": pairs.word(rng), "born": f"{1950 + n}-03-04"} for n in range(50)]
    dirty = [{"name": row["born"], "born": row["name"]} for row in clean[:4]]
    assert repaired(dirty + clean[4:]) == clean


def test_finds_the_source_that_writes_days_first():
    days = [(source, month, day) for source in "ab" for month in (1, 2) for day in range(1, 21)]
    clean = [{"source": s, "day": f"2020-{m:02}-{d:02}"} for s, m, d in days]
    dirty = [{"source": s, "day": f"2020-{d:02}-{m:02}"} for s, m, d in days[:40]]
    assert repaired(dirty + clean[40:]) == clean


def test_recalculates_a_product():
    clean = [{"n": str(n % 7 + 2), "each": str(n), "all": str((n % 7 + 2) * n)} for n in range(60)]
    assert repaired([*clean[:-1], clean[-1] | {"all": "1009"}]) == clean


def test_facts_that_change_over_the_years_are_not_conflicts():
    dirty, _ = pairs.departures(0)
    years = {}
    rows = [row | {"site": str(years.setdefault(row["site"], 1990 + len(years)))} for row in dirty]
    assert repaired(rows) == rows


CELLS = st.sampled_from(["", "1", "-0", "1e400", "9999-12-31", "1,5", "0%", "a", "'", "N/A", "²"])


@settings(max_examples=60)
@given(st.lists(st.tuples(CELLS, CELLS | st.text(max_size=4), st.integers(1, 15)), min_size=1))
def test_any_table_keeps_its_shape(runs):
    rows = [{"a": a, "b": b} for a, b, times in runs for _ in range(times)]
    assert [list(map(type, row.values())) for row in repaired(rows)] == [[str, str]] * len(rows)


def test_labels_around_a_digit_are_not_numbers_with_units():
    rows = [{"item": f"S{n % 4}{verb}"} for n in range(20) for verb in ("Want", "Do", "Shout")]
    assert repaired(rows) == rows
