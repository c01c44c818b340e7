import pytest

from data_cleaning_env.agents.solver.brief import read_dictionary
from data_cleaning_env.agents.solver.repair import repair_by_rules
from data_cleaning_env.agents.solver.working_copy import WorkingCopy

BIRTH = "A date as YYYY-MM-DD, from 1935-01-01 to 2006-12-31."
WEIGHT = "A number with 2 decimals, from 0.50 to 2000.00, in kg."


def mended(sentence, values):
    sheet = WorkingCopy(["x"], list(enumerate(values)))
    repair_by_rules(sheet, read_dictionary(f"- x: What it means. {sentence}", ["x"]))
    return sheet["x"]


@pytest.mark.parametrize(
    ("sentence", "dirty", "clean"),
    [
        (BIRTH, ["2068-03-05", "0001-03-05"], ["1968-03-05", "2001-03-05"]),
        (BIRTH, ["03/04/1990", "25/04/1990"], ["1990-04-03", "1990-04-25"]),
        (BIRTH, ["03/04/1990", "04/25/1990"], ["1990-03-04", "1990-04-25"]),
        (BIRTH, ["03/04/1990"], ["03/04/1990"]),
        (BIRTH, ["36526.0", "946684800", "1 Jan 2000"], ["2000-01-01"] * 3),
        (WEIGHT, ["1.234,50", "1,234.5", "1234.5 kg", "1234500"], ["1234.50"] * 4),
        (WEIGHT, ["(12.50)", "-12.50", "l2.5O", '="12.50"'], ["12.50"] * 4),
        ('Written as "#####". May be blank.', ["1001", "3.91E+15", "n/a"], ["01001", "", ""]),
        ('Written as "@@-##".', ["ab 1O"], ["AB-10"]),
        ('One of: "NA", "In Transit". May be blank.', ["NA", "in_transit"], ["NA", "In Transit"]),
        ("Text with each word capitalised.", ["None", " RENÉ  li"], ["None", "René Li"]),
        ("Free text, kept as entered.", [" a  &amp; b"], [" a  &amp; b"]),
    ],
)
def test_mends_by_the_sentence(sentence, dirty, clean):
    assert mended(sentence, dirty) == clean


def test_reads_names_that_look_like_its_own_wording():
    brief = (
        "- a and b: Text.\n- a: Text. Follows from a and b.\n"
        "Rows with the same a and b and a are one thing, and belong in the table once."
    )
    rules = read_dictionary(brief, ["a", "a and b"])
    assert rules.columns["a"].follows == "a and b"
    assert rules.key == ("a and b", "a")


def test_notes_in_other_words_give_no_rules():
    assert read_dictionary("- a: the customer's name", ["a"]) is None
