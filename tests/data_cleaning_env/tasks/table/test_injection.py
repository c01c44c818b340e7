import csv
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from data_cleaning_env.tasks.generated.dictionary import Formula
from data_cleaning_env.tasks.generated.forms import (
    Category,
    Code,
    Date,
    Email,
    FreeText,
    Number,
    Text,
)
from data_cleaning_env.tasks.table.inference import infer_dictionary
from dataops_core.errors import UsageError
from tests.data_cleaning_env.tasks.generated.making import UserTable, kinds_in

PUBLIC_TABLES = Path(__file__).parents[5] / "shared" / "data" / "raha"

SHOPS = [("02108", "Boston"), ("50667", "Köln"), ("10060", "None"), ("01001", "Boston")]
COLUMNS = ("invoice_no", "zip", "town", "count", "price", "total")
ROWS = [
    (
        f"IN-{7 * n + 100}",
        *SHOPS[n % 4],
        str(n % 7 + 1),
        f"{n + 2}.00",
        f"{(n % 7 + 1) * (n + 2)}.00",
    )
    for n in range(40)
]


def described(**table):
    return {column.name: column for column in infer_dictionary(table, 7_000).columns}


@pytest.mark.parametrize(
    ("values", "form"),
    [
        (["2020-01-31", "", "1999-12-01"], Date("1999-12-01", "2020-01-31")),
        (["2020-02-30", "1999-12-01"], Code("####-##-##")),
        (["01001", "35233"], Code("#####")),
        (["AB-12", "AC-07"], Code("A@-##")),
        (["12", "9", "-3"], Number("-3", "12", 0)),
        (["1.50", "2.25"], Number("1.50", "2.25", 2)),
        (["0.05", "0.066", "12"], Number("0.05", "12", None)),
        (["NA", "DE"] * 3, Category(("DE", "NA"))),
        (["yes", "Yes"] * 3, Text("any")),
        (["a@example.com", "b.c@example.org"], Email()),
        (["Zoë Smith", "Ann"], Text("title")),
        (["O'Neil", "Ann"], Text("any")),
        (["two  spaces", "x"], FreeText(trimmed=True)),
        (["gÃ¼ltig", "x"], FreeText(trimmed=True)),
        (["æ—¥æœ¬", "x"], FreeText(trimmed=True)),
        (["A &amp; B", "x"], FreeText(trimmed=True)),
        (["line\nbreak", "x"], FreeText(trimmed=True)),
    ],
)
def test_the_form_of_a_column(values, form):
    assert described(it=values)["it"].form == form


def test_dependencies_formulas_and_the_key_are_found():
    table = dict(zip(COLUMNS, map(list, zip(*ROWS, strict=True)), strict=True))
    columns = described(**table)
    assert {name: c.follows for name, c in columns.items() if c.follows} == {"town": "zip"}
    assert [c.formula for c in columns.values() if c.formula] == [Formula("count", "*", "price")]
    assert columns["total"].formula
    assert columns["town"].lookalikes == ("None",)
    assert infer_dictionary(table, 7_000).key == ("invoice_no",)


def test_unique_values_settle_nothing():
    columns = described(name=[f"Name {n}" for n in range(20)], age=[str(n % 9) for n in range(20)])
    assert not any(column.follows for column in columns.values())


def test_each_seed_spoils_the_same_rows_in_another_way():
    table = UserTable(COLUMNS, ROWS, notes="Prices are net.\n")
    instances = [table.instance(seed=seed) for seed in range(10)]
    assert all(instance.truth() == list(map(list, ROWS)) for instance in instances)
    assert len({tuple(instance.rows) for instance in instances}) == 10
    assert table.instance(seed=3) == instances[3]
    assert instances[0].dictionary.endswith("\nPrices are net.")


def test_options_shape_the_dirt():
    table = UserTable(COLUMNS, ROWS)
    asked = {"corruptions": ["duplicate", "lost_zeros"], "seed": 0}
    assert set(kinds_in(table.instance(**asked))) == {"duplicate", "lost_zeros"}
    assert table.outcome("solver", **asked) == 1
    assert len(table.instance(error_rate=0.2, seed=0).errors) > 35
    with pytest.raises(UsageError, match=r"no column for date_serial\. Valid: broken_arithmetic"):
        table.instance(corruptions=["date_serial"], seed=0)


def test_a_stray_space_never_reads_as_a_wrong_decoding():
    table = UserTable(["name"], [[f"{'X' * n}É"] for n in range(1, 40)])
    asked = {"corruptions": ["stray_spaces"], "error_rate": 0.3, "seed": 0}
    assert not any("É\xa0" in value for (value,) in table.instance(**asked).rows)


@pytest.mark.parametrize("rows", [[[""], [""]], [[" a"], ["b "]]])
def test_a_table_without_any_rule_is_refused_at_once(rows):
    with pytest.raises(UsageError, match="No column of this table has a rule"):
        UserTable(["a"], rows)


def test_a_wide_table_has_dirt_only_where_the_brief_describes_it():
    columns = [f"a rather long column name {n}" for n in range(200)]
    rows = [
        [f"Word {'ABCDEFGH'[(row * n) % 8]}{'x' * 20}" for n in range(200)] for row in range(30)
    ]
    table = UserTable(columns, rows, notes="n" * 3_000)
    text = table.catalog.reset(seed=0).opening().observation["text"]
    assert len(text) < 12_000
    assert "n" * 3_000 in text
    assert all(f"- {columns[place]}: " in text for _, place in table.instance(seed=0).errors)


_ODD = [
    "",
    "NA",
    "None",
    "-",
    " x",
    "a  b",
    "gÃ¼",
    "O'Neil",
    "Straße",
    "İzmir",
    "東京",
    '"q"',
    "1e5",
]
_VALUES = [
    st.sampled_from(_ODD),
    st.sampled_from(["Card", "Cart", "Cash On Delivery", "Cheque", ""]),
    st.integers(-50, 20_000).map(str),
    st.decimals(-5, 2_000, places=3).map(str),
    st.dates().map(str),
    st.from_regex(r"[A-C]-0[0-9]{2}", fullmatch=True),
    st.from_regex(r"0[0-9]{4}", fullmatch=True),
    st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8),
]


@st.composite
def tables(draw):
    size = draw(st.integers(1, 14))
    kinds = draw(st.lists(st.sampled_from(_VALUES), min_size=1, max_size=4))
    return {
        f"c{place}": draw(st.lists(values, min_size=size, max_size=size))
        for place, values in enumerate(kinds)
    }


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(tables())
def test_any_table_keeps_its_dictionary_and_its_dirt_can_be_undone(table):
    for column in infer_dictionary(table, 7_000).columns:
        assert all(map(column.holds, table[column.name]))
    try:
        mine = UserTable(list(table), list(zip(*table.values(), strict=True)))
    except UsageError:
        return
    assert mine.outcome("solver", seed=0, error_rate=0.3) == 1


@pytest.mark.parametrize(
    ("name", "follows"),
    [
        ("hospital", "- City: Text in lower case. Follows from ProviderNumber."),
        ("beers", "- state: Text in upper case. Follows from brewery_id."),
    ],
)
def test_public_clean_tables_become_tasks(name, follows):
    path = PUBLIC_TABLES / name / "clean.csv"
    if not path.exists():
        pytest.skip("the public tables are not beside this checkout")
    header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    table = UserTable([f"{each}_" if each == "id" else each for each in header], rows)
    assert follows in table.instance(seed=0).dictionary
    assert len(kinds_in(table.instance(seed=0))) == 8
    assert table.outcome("solver", seed=0) == 1
