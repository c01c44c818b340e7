from hypothesis import given
from hypothesis import strategies as st

from dataops_core.engines.results import RowLimit, Rows, render_rows


def test_a_result_that_just_fits_is_not_cut():
    assert not Rows.take(["a"], [(1,), (2,)], RowLimit(rows=2)).cut


def test_rows_stay_whole_unless_the_first_is_too_long():
    limit = RowLimit(chars=10)
    assert Rows.take(["a"], [("x" * 6,), ("y" * 6,)], limit) == Rows(["a"], [("x" * 6,)], True)
    assert Rows.take(["a"], [("x" * 60,)], limit) == Rows(["a"], [("x" * 10,)], True)


def test_json_has_no_bytes_or_infinity():
    rows = Rows(["a", "b", "c"], [(b"\xff", float("-inf"), None)], cut=False)
    assert rows.as_json()["rows"] == [["x'ff'", "-Inf", None]]


def test_text_shows_what_the_eye_would_miss():
    row = ["é", None, "NULL", "", " a", "a\xa0b", "a|b", "a\nb", 1.5]
    line = r'é | NULL | "NULL" | "" | " a" | "a\u00a0b" | "a|b" | "a\nb" | 1.5'
    assert render_rows(["x"], [row]) == f"x\n{line}"


def test_text_says_what_it_left_out():
    assert render_rows(["a"], []).endswith("(No rows.)")
    assert "first 1 rows of a longer result" in render_rows(["a"], [[1]], cut=True)
    assert "first 9 of 50 rows" in render_rows(["a"], [["x" * 9]] * 50, max_chars=100)
    assert "cut from 300 characters" in render_rows(["a"], [["x" * 300]])


@given(st.lists(st.lists(st.text(), max_size=5), max_size=30))
def test_text_keeps_near_its_limit(rows):
    assert len(render_rows(["a"], rows, max_chars=100)) < 160
