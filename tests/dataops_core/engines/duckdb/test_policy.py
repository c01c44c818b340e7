"""What an agent's statement may and may not do."""

import json

import duckdb
import pytest

from dataops_core.engines.duckdb import BuildError, Table, engine, limits, policy
from dataops_core.errors import InvalidAction

ORDERS = Table.query(
    "from (values (1, 'Ab', date '2020-01-01', 2.5), (2, 'b', date '2020-02-01', 3.5))"
    " v(id, name, day, amount)",
    {},
)
SECRET = Table.query("select 'healthy' as word", {})


@pytest.fixture(autouse=True)
def another_episode_has_run():
    """It leaves a stored table and a view, which no statement below is given."""
    assert engine().select(Table.query("from secret", {"secret": SECRET})).rows == [("healthy",)]


def rows(sql):
    return engine().select(Table.query(sql, {"t": ORDERS})).rows


def refusal(sql):
    """The same reason, whether it is run as a query or built as a model."""
    with pytest.raises(BuildError) as as_query:
        rows(sql)
    with pytest.raises(BuildError) as as_model:
        engine().shape(Table.query(sql, {"t": ORDERS}))
    assert str(as_query.value) == str(as_model.value)
    assert rows("select count(*) from t") == [(2,)]
    return str(as_query.value)


@pytest.mark.parametrize(
    "name", [f"store.{SECRET.key}", "memory.main.secret", "memory.secret", '"store"."x"']
)
@pytest.mark.parametrize(
    "sql", ["from {}", "describe {}", "summarize {}", "select (from {})", "from t join {} on true"]
)
def test_a_qualified_name_is_refused(sql, name):
    assert "no database or schema" in refusal(sql.format(name))


@pytest.mark.parametrize(
    "sql",
    [
        "from secret",
        'from "SECRET"',
        "from main.secret",
        "describe secret",
        "unpivot secret on word",
        "from range((select count(*) from secret))",
        "select 1 order by (from secret)",
        "select 1 limit (select count(*) from secret)",
        "select [(from secret) for x in [1]]",
        "select * replace ((from secret) as id) from t",
        "select sum(id) filter ((from secret) > '') over (order by (from secret)) from t",
        "values ((from secret))",
        "pivot t on id in (1) using max((from secret))",
        "with secret as (from secret) from secret",
        "with a as (from secret), secret as (select 1) from a",
        "with recursive a as (from secret), secret as (select 1) from a",
        "with recursive secret as (from secret) from secret",
        "with recursive secret as (from secret union all select 'x' where false) from secret",
        "with recursive secret as (select 'x' intersect from secret) from secret",
        "with recursive secret as (select 'x' except from secret) from secret",
        "with secret as (select 'x' union all from secret) from secret",
        "with secret as (select 1) from main.secret",
        "(with secret as (select 'x') from secret) union all from secret",
        "from (with secret as (select 1) from secret) a, secret",
    ],
)
def test_a_table_that_was_not_given_is_not_there(sql):
    assert refusal(sql) == "There is no table 'secret'."


@pytest.mark.parametrize(
    "use",
    [
        "from SECRET",
        "from (summarize secret)",
        "from (describe secret)",
        "unpivot secret on columns(*)",
        "from unnest((select list(secret) from secret))",
        "from json_each((select to_json(secret) from secret))",
        "select nullif((from secret), '')",
        "select list_append([], (from secret))",
        "from t, lateral (select id, * from secret)",
        "from (with inside as (from secret) from inside)",
        "from (with secret as (from secret) from secret)",
        "select 'x' union all from secret",
    ],
)
def test_duckdb_agrees_with_the_policy_on_where_a_cte_is_in_scope(use):
    found = str(rows(f"with secret as (select 'mine' as own) {use}"))
    assert "mine" in found or "own" in found
    assert "healthy" not in found and "word" not in found


def test_letters_that_only_unicode_folds_together_are_two_names():
    assert engine().references('with "\u212a" as (select 1) from k') == ("k",)


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("from query('from secret')", "table function 'query'"),
        ("from query_table('secret')", "table function 'query_table'"),
        ("from system.main.query('from secret')", "table function 'query'"),
        ("from histogram(secret, word)", "table function 'histogram'"),
        ("from json_execute_serialized_sql('{}')", "table function"),
        ("from read_blob('x')", "table function 'read_blob'"),
        ("from read_parquet('x')", "table function 'read_parquet'"),
        ("from glob('*')", "table function 'glob'"),
        ("from 'x.csv'", "no table 'x.csv'"),
        ("from duckdb_tables()", "table function"),
        ("from duckdb_settings()", "table function"),
        ("from pragma_table_info('secret')", "table function"),
        ("from duckdb_views", "no table"),
        ("from main.sqlite_master", "no table"),
        ("from information_schema.tables", "no database or schema"),
        ("from pg_catalog.pg_class", "no database or schema"),
        ("show all tables", "SHOW"),
        ("from (show tables)", "SHOW"),
        ("describe", "SHOW"),
        ("select pg_get_viewdef(1)", "function 'pg_get_viewdef'"),
        ("select json_serialize_plan('from secret')", "function"),
        ("select current_setting('allowed_paths')", "function 'current_setting'"),
        ("select current_query()", "function"),
        ("select stats(id) from t", "function"),
        ("select sleep_ms(1)", "function 'sleep_ms'"),
        ("select (1).pg_sleep()", "function 'pg_sleep'"),
        ("select random()", "function 'random'"),
        ("select system.main.RANDOM()", "function 'random'"),
        ("select [uuid() for x in [1]]", "function 'uuid'"),
        ("from range((random() * 9)::int)", "function 'random'"),
        ("from t using sample 1", "sample is random"),
        ("from t tablesample 50%", "sample is random"),
        ("select now()", "reads the clock"),
        ("select today()", "reads the clock"),
        ("select CURRENT_DATE", "reads the clock"),
        ('select "current_timestamp"', "reads the clock"),
        ("select localtime", "reads the clock"),
        ("select current_date.year()", "reads the clock"),
        ("select alias.current_date", "reads the clock"),
        ("from range(t.current_date.year())", "reads the clock"),
        ("select age(day) from t", "reads the clock"),
        ("select day.age() from t", "reads the clock"),
        ("select get_current_timestamp()", "function"),
        ("select ago(interval 1 day)", "function"),
        ("select $1", "parameter"),
        ("with a as (delete from t returning *) from a", "changes nothing"),
        ("with a as (insert into t from t returning *) select 1", "changes nothing"),
        ("with a as (update t set id = 1 returning *) select 1", "changes nothing"),
        ("selec 1", "Syntax error"),
        ("select " + "+".join(["1"] * 900), "nested too deeply"),
    ],
    ids=lambda text: text[:50],
)
def test_a_way_out_is_refused_with_its_reason(sql, reason):
    assert reason in refusal(sql)


@pytest.mark.parametrize(
    "sql",
    [
        "",
        "-- only a comment",
        "select 1; select 2",
        "select 1; drop view secret",
        "select 1\0; drop view secret",
        f"drop table store.{SECRET.key}",
        "create table x as select 1",
        "create macro lower(x) as 1",
        "set search_path = 'store'",
        "set variable x = 1",
        "use store",
        "reset threads",
        "pragma show_tables",
        "call range(1)",
        "attach ':memory:' as other",
        "copy t to 'x.csv'",
        "load json",
        "begin",
        "explain analyze select 1",
        "prepare p as select 1",
        "pivot t on name",
    ],
)
def test_only_one_select_runs(sql):
    assert refusal(sql).startswith("Send one SELECT")


def test_text_that_cannot_be_sql_is_refused():
    with pytest.raises(InvalidAction, match="the limit is 200,000"):
        engine().references("select 1".ljust(limits.MAX_SQL_CHARS + 1))
    with pytest.raises(InvalidAction, match="surrogate"):
        engine().references("select '\ud800'")


def test_no_listed_function_is_volatile_or_a_macro_over_one_that_is_not_listed():
    with duckdb.connect() as connection:
        functions = connection.execute(
            "select function_name, stability, json_serialize_sql('select ' || macro_definition) "
            "from duckdb_functions() where function_type not like 'table%' and function_name in ?",
            [sorted(policy.FUNCTIONS)],
        ).fetchall()
    assert [name for name, stability, _ in functions if stability == "VOLATILE"] == []
    macros = {name: json.loads(parsed) for name, _, parsed in functions if parsed}
    assert len(macros) > 50
    unlisted = {name for parsed in macros.values() for name in _called(parsed)} - policy.FUNCTIONS
    assert unlisted <= {"error"}


def _called(node):
    if isinstance(node, dict):
        yield from [node["function_name"].lower()] if "function_name" in node else []
        assert node.get("type") != "BASE_TABLE"
        node = list(node.values())
    for each in node if isinstance(node, list) else ():
        yield from _called(each)


@pytest.mark.parametrize(
    ("sql", "first"),
    [
        ("/* a */ select 1; -- b", 1),
        ("select extract(month from day) from t", 1),
        ("select (day + interval 1 month)::date from t", "2020-02-01"),
        ("select date_diff('day', day, date '2020-01-03') from t", 2),
        ("select age(day + 1, day) from t", "1 day, 0:00:00"),
        ("select day::timestamp at time zone 'Asia/Tokyo' from t", "2019-12-31 15:00:00+00:00"),
        ("select id from t qualify row_number() over (order by day desc) = 1", 2),
        ("select sum(id) over w from t window w as (order by id rows 1 preceding)", 1),
        ("select [x + 1 for x in [1, 2] if x > 1]", "[3]"),
        ("select list_transform([1], lambda x: x * 2)", "[2]"),
        ("select v from (unpivot (select id, amount from t) on amount into name k value v)", 2.5),
        ("select b from (pivot (select name, id from t) on name in ('b') using sum(id))", 2),
        ("describe t", "id"),
        ("summarize t", "id"),
        ("select b.id from t a asof join t b on a.day > b.day", 1),
        ("select id from t anti join (select 1 as id) using (id)", 2),
        ("select grouping(id) from t group by grouping sets ((id), ()) order by 1 desc", 1),
        ("select sum(id) from t group by rollup (name) order by all desc", 3),
        ("select max(columns('^id$')) from t", 2),
        ("select * exclude (id) replace (upper(name) as name) from t", "AB"),
        ("select try_cast(name as int) from t", None),
        ("select name.lower() from t", "ab"),
        ("select name[2:] || trim(both 'x' from 'x!') from t", "b!"),
        ("select name ilike 'a%' and name not similar to 'x' and id between 1 and 2 from t", True),
        ("select id = any (select 1) and id is distinct from null from t", True),
        ("select percentile_cont(0.5) within group (order by amount) from t", 3.0),
        ("select string_agg(distinct name, '' order by name) filter (id > 0) from t", "Abb"),
        ("select '{\"a\": [7]}'::json -> 'a' ->> 0", "7"),
        ("select {'a': id}.a from t", 1),
        ("select n from t, unnest([id * 5]) u(n) order by n", 5),
        ("select distinct on (id > 0) name from t order by id desc", "b"),
        ("select 1 as a union all by name select 2 as b", 1),
        ("with t as (select id + 1 as id from main.t) from t", 2),
        ("with recursive r(n) as (select 1 union select 2 from r) select max(n) from r", 2),
    ],
)
def test_ordinary_analytic_sql_runs(sql, first):
    assert rows(sql)[0][0] == first
    assert engine().shape(Table.query(sql, {"t": ORDERS})).row_count


@pytest.mark.parametrize(
    "sql",
    [
        "select nme from t",
        "select secret.word from t",
        "select word from t",
        "select name::int from t",
        "select null::secre",
        "select null::store.x",
        "select id, count(*) from t",
        "select (select id from t)",
        "from t at (version => 1)",
        "from t union all select 1",
        "select 1,\n  nope",
    ],
)
def test_an_error_does_not_depend_on_what_the_engine_holds(sql):
    message = refusal(sql)
    assert ORDERS.key not in message and SECRET.key not in message and "create" not in message
    name = f"other_{len(sql)}"
    engine().select(Table.query(f"from {name}", {name: Table.query(f"select 1 as {name}", {})}))
    assert refusal(f"{sql}\n") == message


def test_an_error_counts_the_lines_of_the_statement_as_it_was_sent():
    assert refusal("select 1,\n  nope").endswith("Line 2: nope")
