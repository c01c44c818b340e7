import random

import pytest

from data_cleaning_env.tasks.merge.bitsets import members
from data_cleaning_env.tasks.merge.blocking import Blocking
from data_cleaning_env.tasks.merge.certification import Certifier
from data_cleaning_env.tasks.merge.domains import DOMAINS
from data_cleaning_env.tasks.merge.evidence import (
    Precision,
    Reading,
    Record,
    fit,
    tokens,
)
from data_cleaning_env.tasks.merge.levels import HARD
from data_cleaning_env.tasks.merge.planting import plant
from data_cleaning_env.tasks.merge.sources import draw_sources, draw_universe


def record(name, *figures, **flags):
    readings = tuple(None if each is None else Reading(each) for each in figures)
    return Record(tokens(name), readings, **flags)


CHOICE, SELECT, PRIME, RAW_LAMB, ROAST_LAMB = range(5)
TRUTHS = [
    record("Beef, rib, choice", 20.11, 15.32, is_full=True),
    record("Beef, rib, select", 21.05, 14.01, is_full=True),
    record("Beef, rib, prime", 19.02, 16.77, is_full=True),
    record("Lamb, leg, raw", 17.55, 9.81, is_full=True),
    record("Lamb, leg, roasted", 18.31, 10.24, is_full=True),
]


@pytest.fixture
def certifier():
    lead = {thing: TRUTHS[thing] for thing in (CHOICE, SELECT)}
    return Certifier(TRUTHS, lead, [Precision(2)] * 2, frozenset())


@pytest.mark.parametrize(
    ("row", "thing", "has_rival"),
    [
        (record("BF RIB CHC", None, None), CHOICE, False),
        (record("Beef, rib, chioce", 201.1, 15.9), CHOICE, False),
        (record("Beef, rib", 20.11, None, is_cut=True), CHOICE, True),
        (record("Beef, rib, prime", 19.02, None), PRIME, False),
    ],
)
def test_a_word_or_an_exact_figure_settles_a_row(certifier, row, thing, has_rival):
    assert certifier.has_rival(row, thing) is has_rival


@pytest.mark.parametrize(
    ("row", "thing"),
    [
        (record("Beef, rib", 20.6, 14.7, is_cut=True), CHOICE),  # near both twins
        (record("Beef, rib", 20.11, 14.01, is_cut=True), CHOICE),  # a figure of each
        (record("Beef, rib", 20.11, 16.77, is_cut=True), CHOICE),  # of a twin that the lead lacks
        (record("Beef, rib, choice", 201.1, 153.2), CHOICE),  # two figures are wrong
        (record("Beef, rib, cxyz", 20.11, 15.32), CHOICE),  # past reading
        (record("Beef, rib", 19.02, 16.77, is_cut=True), PRIME),  # new, but it fits the lead
    ],
)
def test_a_row_that_a_rival_could_claim_is_not_settled(certifier, row, thing):
    assert certifier.has_rival(row, thing) is None


def test_one_copy_is_not_enough_against_a_twin_that_is_closer_in_two_figures():
    truths = [
        record("Tarts, grape", 9.8, 400, 300, is_full=True),
        record("Tarts, berry", 9.5, 380, 320, is_full=True),
    ]
    certifier = Certifier(truths, dict(enumerate(truths)), [Precision(2)] * 3, frozenset())
    assert certifier.has_rival(record("Tarts", 9.8, 385, 290), 0) is True
    assert certifier.has_rival(record("Tarts", 9.8, 385, 315), 0) is None


def test_a_new_row_must_not_fit_the_row_of_another_new_thing(certifier):
    row = record("Lamb leg rstd", None, None)
    assert certifier.has_rival(row, ROAST_LAMB) is False
    certifier.accept(record("Lamb leg r", None, None), RAW_LAMB)
    assert certifier.has_rival(row, ROAST_LAMB) is None


def test_blocking_never_leaves_out_a_record_that_fits():
    rng = random.Random(0)
    universe = draw_universe(DOMAINS["foods"], HARD, 100, rng)
    sources = draw_sources(universe, HARD, 100, rng)
    rows = [each.row.record for rows in plant(universe, HARD, sources, rng) for each in rows]
    omitted = frozenset().union(*(source.omits for source in sources))
    assert omitted
    for records, is_full in ((universe.truths, True), (rows, False)):
        index = Blocking(universe.precisions, universe.truths, omitted, is_full=is_full)
        for each in records:
            index.add(each)
        for row in rng.sample(rows, 40):
            fitting = {at for at, each in enumerate(records) if fit(row, each, universe.precisions)}
            assert fitting
            assert fitting <= set(members(index.candidates(row)))
