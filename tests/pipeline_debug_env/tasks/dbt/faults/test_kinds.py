"""Each kind of fault's exact edits."""

import re

import pytest

from pipeline_debug_env.tasks.dbt.faults.code import Code
from pipeline_debug_env.tasks.dbt.faults.kinds import BREAK_THE_BUILD, KINDS
from pipeline_debug_env.tasks.dbt.pack.contents import spliced
from tests.support.dbt import ROOT

COLUMNS = {"net": "DOUBLE", "gross": "DOUBLE", "shop_id": "INTEGER", "user_id": "INTEGER"}

# For each kind, some SQL and everything that the kind makes of it.
EDITS = {
    "outer_join_as_inner": {
        "from a left outer join b using (k)": ["from a join b using (k)"],
        "from a inner join b on x full join c on y": ["from a inner join b on x inner join c on y"],
    },
    "inner_join_as_outer": {
        "from a inner join b on x": ["from a left join b on x"],
        "from a join b on x anti join c on y": ["from a left join b on x anti join c on y"],
    },
    "join_condition_dropped": {
        "from a join b on x and d between 1 and 2 where y and z": [
            "from a join b on d between 1 and 2 where y and z",
            "from a join b on x where y and z",
        ],
    },
    "wrong_join_key": {"from a join b on a.shop_id = b.k": ["from a join b on a.user_id = b.k"]},
    "filter_dropped": {
        "(from t\n  -- why\n  where x)": ["(from t)"],
        "from t\nwhere x\n  and left(s, 1) > ''\ngroup by 1": [
            "from t\nwhere left(s, 1) > ''\ngroup by 1",
            "from t\nwhere x\ngroup by 1",
        ],
    },
    "condition_negated": {
        "select (not x)": ["select (x)"],
        "select x is not null": ["select x is null"],
        "select x is null": ["select x is not null"],
        "select x in (1)": ["select x not in (1)"],
        "select x = 1, y <> z": ["select x <> 1, y <> z", "select x = 1, y = z"],
    },
    "boundary_off_by_one": {"select x>1, y <= 2": ["select x>=1, y <= 2", "select x>1, y < 2"]},
    "and_for_or": {
        "from a join b on x and y where p between 1 and 2 or q": [
            "from a join b on x and y where p between 1 and 2 and q"
        ],
    },
    "value_left_out": {
        "select x in (1, 2), y in (select 1, 2)": [
            "select x in (2), y in (select 1, 2)",
            "select x in (1), y in (select 1, 2)",
        ],
    },
    "duplicates_mishandled": {
        "select distinct x, count(*)": ["select x, count(*)"],
        "select count(distinct x)": ["select count(x)"],
        "select sum(x)": ["select sum(distinct x)"],
        "from a union all from b": ["from a union from b"],
        "from a union from b": ["from a union all from b"],
    },
    "wrong_grain": {"select sum(net) group by k": ["select sum(net) group by k, net"]},
    "group_column_dropped": {
        "from t group by a, f(b, c)": ["from t group by f(b, c)", "from t group by a"],
    },
    "window_order_reversed": {
        "select f() over (order by a, b)": ["select f() over (order by a desc, b)"],
        "select f() over (order by a asc)": ["select f() over (order by a desc)"],
        "select f(x order by a desc nulls last)": ["select f(x order by a nulls last)"],
        "select f(x order by a nulls last)": ["select f(x order by a desc nulls last)"],
    },
    "partition_column_dropped": {
        "select f() over (partition by a, b order by c)": [
            "select f() over (partition by b order by c)",
            "select f() over (partition by a order by c)",
        ],
    },
    "wrong_column": {
        "select t.net as paid, gross as gross": ["select t.gross as paid, gross as gross"],
    },
    "column_renamed": {
        "select 1 as order_total, 2 as k": ["select 1 as total, 2 as k"],
        "select 1 as orders": ["select 1 as order"],
    },
    "wrong_aggregate": {"select sum(x), min": ["select max(x), min", "select avg(x), min"]},
    "null_default_dropped": {
        "select coalesce(f(x, y), 0) * coalesce(a + b, 0)": ["select f(x, y) * coalesce(a + b, 0)"],
    },
    "coalesce_order": {
        "select coalesce(net, gross), coalesce(net, 0)": [
            "select coalesce(gross, net), coalesce(net, 0)"
        ],
    },
    "wrong_operator": {
        "select *, count(*), -a * b from t": ["select *, count(*), -a / b from t"],
    },
    "sign_flipped": {
        "select - x, a - b": ["select x, a - b"],
        "select x * -1": ["select x"],
        "select (-1 * x)": ["select (x)"],
        "select abs(x)": ["select x"],
    },
    "wrong_constant": {
        "select x / 100.0, f(y, 2) > 7": [
            "select x / 1000.0, f(y, 2) > 7",
            "select x / 100.0, f(y, 2) > 8",
        ],
    },
    "case_branch_dropped": {
        "select case\n  when a then t.end\n  when b then 2\n  else 3\nend": [
            "select case\n  when b then 2\n  else 3\nend",
            "select case\n  when a then t.end\n  else 3\nend",
            "select case\n  when a then t.end\n  when b then 2\nend",
        ],
        "select case when a then 1 end": [],
    },
    "wrong_period": {
        "select date_trunc('month', d), 'day'": ["select date_trunc('quarter', d), 'day'"],
        "select d + interval 1 day": ["select d + interval 1 week"],
    },
    "precision_lost": {
        "select cast(x as decimal(9, 2))": ["select cast(x as integer)"],
        "select x::timestamp": ["select x::date"],
        "select round(x, 2)": ["select round(x)"],
    },
}


def faulty(kind, sql):
    return [spliced(sql, edit) for edit in KINDS[kind](Code(sql, COLUMNS))]


@pytest.mark.parametrize("case", [str.lower, str.upper])
@pytest.mark.parametrize("kind", EDITS)
def test_a_fault_is_written_as_its_author_would(kind, case):
    for sql, expected in EDITS[kind].items():
        assert faulty(kind, case(sql)) == list(map(case, expected))


def test_a_wrong_literal_is_another_of_the_models_or_changes_its_case():
    assert faulty("wrong_literal", "select s = 'paid', 'unpaid', 'void'") == [
        "select s = 'unpaid', 'unpaid', 'void'",
        "select s = 'Paid', 'unpaid', 'void'",
    ]


def test_a_word_keeps_its_own_case_where_the_author_mixes_them():
    assert faulty("wrong_aggregate", "select MAX(x)") == ["select MIN(x)"]
    assert faulty("wrong_aggregate", "SELECT max(x)") == ["SELECT min(x)"]


def test_a_column_is_spelt_as_its_table_spells_it_and_never_needs_quotes():
    sql = "select netPrice as paid"
    code = Code(sql, dict.fromkeys(["netPrice", "listPrice", "net price"], "DOUBLE"))
    (edit,) = KINDS["wrong_column"](code)
    assert spliced(sql, edit) == "select listPrice as paid"


def test_every_kind_is_tested_and_documented():
    page = (ROOT / "docs/dbt-import.md").read_text("utf-8").partition("## Kinds of fault")[2]
    assert re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE) == list(KINDS)
    assert {*EDITS, "wrong_literal"} == KINDS.keys() > BREAK_THE_BUILD


@pytest.mark.parametrize("kind", KINDS)
def test_strings_comments_and_quoted_names_are_left_alone(kind):
    everything = " ".join(sql for each in EDITS.values() for sql in each).replace("'", "")
    assert faulty(kind, f"""select 'é {everything}' /* {everything} */, "{everything}" """) == []


def test_text_before_a_fault_may_be_in_any_script():
    sql = "select '東京😀' as \"é\", -- ü\r\n max(x)"
    assert faulty("wrong_aggregate", sql) == [sql.replace("max", "min")]
