import random

import pytest

from data_cleaning_env.tasks.merge.agents.solver.cells import read_cell
from data_cleaning_env.tasks.merge.domains import DOMAINS
from data_cleaning_env.tasks.merge.domains.domain import Unit
from data_cleaning_env.tasks.merge.evidence import may_stand_for, token
from data_cleaning_env.tasks.merge.habits.figures import FIGURE_SLIPS, Notation
from data_cleaning_env.tasks.merge.habits.name_slips import NAME_SLIPS
from data_cleaning_env.tasks.merge.habits.names import (
    Word,
    cut,
    draw_name_habit,
    split,
    text_of,
    words_of,
)

NAME = split("Chicken, roasting, light meat, without skin, cooked")


@pytest.mark.parametrize(
    ("notation", "value", "cell"),
    [
        (Notation(Unit("kJ", 4.184, 0)), 100, 418.0),
        (Notation(Unit("g", 1, 2), "comma"), 1234.5, "1.234,50"),
        (Notation(Unit("mg", 1000, 0), "labelled"), 1.25, "1250 mg"),
        (Notation(Unit("", 0.01, 1), per_portion=True), 12, 3.6),
        (Notation(Unit("", 1, 3), "dms", hemispheres="EW"), -0.461, "0°27'40\"W"),
        (Notation(Unit("", 1, 3), "packed"), -33.946, -335646.0),
    ],
)
def test_a_notation_can_be_read_back_within_its_rounding(notation, value, cell):
    written, reading = notation.write(value, 30)
    assert written == cell
    assert abs(reading.value - value) <= reading.slack


@pytest.mark.parametrize(
    ("cell", "read"),
    [("1.234,50", (1234.5, "")), ("2.5 g salt", (2.5, "g salt")), ("0°27'40\"W", (-0.461, ""))],
)
def test_the_solver_reads_text_cells(cell, read):
    assert read_cell(cell) == read


@pytest.mark.parametrize("kind", NAME_SLIPS)
def test_a_slip_shows_and_says_nothing_untrue(kind):
    slipped = [NAME_SLIPS[kind][0](NAME, random.Random(seed)) for seed in range(20)]
    assert any(text_of(name) != text_of(NAME) for name in slipped)
    for word in (word for name in slipped for word in words_of(name)):
        assert any(may_stand_for(word, true) for true in words_of(NAME))


@pytest.mark.parametrize("kind", FIGURE_SLIPS)
def test_a_slip_changes_a_figure(kind):
    figure = DOMAINS["foods"].figures[1]
    assert FIGURE_SLIPS[kind][0](19.25, figure, random.Random(0)) != 19.25


def test_a_cut_leaves_part_of_a_word_but_never_of_a_remark():
    name = [*split("Beef, rib "), Word("- see file", " ")]
    assert (text_of(cut(name, 8)), text_of(cut(name, 14))) == ("Beef, ri", "Beef, rib")


def test_a_shortened_word_never_becomes_its_opposite():
    name = split("Chicken, boneless, roasted without salt")
    clip = draw_name_habit("clipped_words", DOMAINS["foods"], [], set(), random.Random(1))
    assert text_of(clip.rewrite(name)) == "Chic, boneless, roas without salt"
    for whole in (name, split("Beans w/o salt")):
        ends = {words_of(cut(whole, width))[-1] for width in range(1, 40)}
        assert not ends & {"with", "bone"}
    assert text_of(cut(split("Beans w/o salt"), 8)) == "Beans"
    for seed in range(20):
        short = words_of(NAME_SLIPS["shorthand"][0](name, random.Random(seed)))
        assert not {"wit", "wth", "bon"} & set(short)


@pytest.mark.parametrize("kind", ["dropped_word", "lost_start", "key_words"])
def test_a_slip_never_drops_a_negation(kind):
    name = split("Peas, no salt added, canned without liquid")
    for seed in range(20):
        assert {"no", "without"} <= set(words_of(NAME_SLIPS[kind][0](name, random.Random(seed))))


@pytest.mark.parametrize("domain", DOMAINS)
def test_an_abbreviation_can_be_read_without_a_glossary(domain):
    for word, short in DOMAINS[domain].abbreviations.items():
        assert token(short) == token(word) or may_stand_for(token(short), word)
