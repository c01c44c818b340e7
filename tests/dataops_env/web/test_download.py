import csv
import io
import json

import pytest

from dataops_env.catalog import build_catalog
from dataops_env.web.download import inert_csv, table_file


def cells(content, delimiter=","):
    text = io.StringIO(content.decode("utf-8-sig"), newline="")
    return [cell for row in csv.reader(text, delimiter=delimiter) for cell in row]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize(
    "value",
    ["=1+1", "+A1", "-2+3", "@SUM(A1)", "  =1", "\t=1", "\r=1", "＝1", "a;=1", "a\t=1", "a\n=1"],
)
def test_no_cell_is_a_formula_whichever_separator_is_assumed(value, delimiter):
    for cell in cells(inert_csv([[value, "b"], ["a", value]]), delimiter):
        assert not cell.lstrip().startswith(("=", "+", "-", "@", "＝"))


@pytest.mark.parametrize("value", ["-5", "+3.5", "-1e3", "01001", "a-b", "a@b.c", 'x,"y"\nz', "é"])
def test_other_values_are_unchanged(value):
    assert cells(inert_csv([[value]])) == [value]


def test_json_lines_is_exact_and_leaves_out_duplicates():
    episode = build_catalog().reset()
    episode.step(
        {"action_type": "fix_field", "record_id": 1, "field_name": "city", "new_value": "=1"}
    )
    episode.step({"action_type": "mark_duplicate", "record_id": 1, "duplicate_of": 4})
    episode.step({"action_type": "delete_record", "record_id": 2})
    records = [json.loads(line) for line in table_file(episode, "jsonl").splitlines()]
    assert [record["id"] for record in records] == [1, 3, 5]
    assert records[0]["city"] == "=1"
