import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import apsw
import pytest

from dataops_core.clock import TimedOut
from dataops_core.engines.quoting import quote_text
from dataops_core.engines.results import RowLimit
from dataops_core.engines.sqlite import MAX_SQL_CHARS, Change, Database
from dataops_core.engines.sqlite.budget import Budget
from dataops_core.errors import InvalidAction

ENDLESS = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) "
LONG = "printf('%.*c', 1900000, 'a')"


def image(rows):
    with Database() as database:
        database.connection.execute(
            "CREATE TABLE t (id INTEGER PRIMARY KEY, a TEXT); CREATE TABLE other (x);"
            f"{ENDLESS} INSERT INTO t SELECT n, 'v ' || (n % 100) FROM r LIMIT {rows}"
        )
        return database.serialize()


@pytest.fixture
def database():
    with Database(image(1000)) as opened:
        yield opened


def run(database, sql):
    return database.run(sql, table="t", protected=["id"])


def test_a_select_gives_its_columns_even_without_rows(database):
    result = database.select("/* first */ select a AS b FROM t WHERE 0; -- last")
    assert result.as_json() == {"columns": ["b"], "rows": [], "cut": False}


def test_an_endless_result_is_cut(database):
    result = database.select(f"{ENDLESS} SELECT n FROM r", limit=RowLimit(rows=2))
    assert (result.rows, result.cut) == ([(1,), (2,)], True)


def test_writes_are_reported_and_kept(database):
    assert run(database, "UPDATE t SET a = 'x' WHERE id = 2") == Change(updated={2: (2, "x")})
    assert run(database, "UPDATE t SET a = 'x' WHERE 0") == Change()
    with Database(database.serialize()) as copy:
        assert copy.select("SELECT a FROM t WHERE id = 2").rows == [("x",)]
    assert run(database, "DELETE FROM t").deleted == list(range(1, 1001))


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("", "Send one SELECT, UPDATE or DELETE"),
        ("SELEC 1", "not SELEC"),
        ("SELECT FROM", "syntax error"),
        ('UPDATE t SET a = "b"', "no such column"),
        ("DELETE FROM t; SELECT 1", "one statement at a time"),
        ("SELECT ?", "parameter"),
        ("SELECT 1\0", "NUL"),
        ("SELECT '\ud800'", "not valid UTF-8"),
        ("PRAGMA query_only = 1", "not PRAGMA"),
        ("ATTACH ':memory:' AS x", "not ATTACH"),
        ("VACUUM", "not VACUUM"),
        ("EXPLAIN SELECT 1", "not EXPLAIN"),
        ("DROP TABLE t", "not DROP"),
        ("WITH x AS (SELECT 1) INSERT INTO t SELECT 0, 0", "Only a SELECT, UPDATE or DELETE on t"),
        ("DELETE FROM other", "Only a SELECT, UPDATE or DELETE on t"),
        ("SELECT * FROM pragma_database_list", "not authorized"),
        ("SELECT * FROM dbstat", "no such table"),
        ("SELECT * FROM bytecode('SELECT 1')", "no such table"),
        ("UPDATE t SET id = 0 WHERE 0", "id cannot be changed"),
        ("UPDATE t SET rowid = -id", "id cannot be changed"),
        ("UPDATE OR REPLACE t SET oid = 1", "id cannot be changed"),
        ("UPDATE t SET a = CAST(x'ff' AS TEXT)", "not valid UTF-8"),
        ("UPDATE OR FAIL t SET a = iif(id < 500, 'x', json('{'))", "malformed JSON"),
        ("SELECT random()", "not offered"),
        ("SELECT load_extension('x')", "not offered"),
        ("SELECT CURRENT_TIMESTAMP", "not offered"),
        ("SELECT date()", "clock"),
        ("SELECT strftime('%s')", "clock"),
        ("SELECT date('N' || 'ow')", "clock"),
        ("SELECT unixepoch('subsec')", "clock"),
        ("SELECT time(x'6e6f770078')", "clock"),
        ("SELECT timediff('2020-01-01', 'now')", "clock"),
        ("SELECT datetime(0, 'local' || 'time')", "localtime"),
        ("SELECT datetime(0, 'UTC')", "localtime"),
        (f"{ENDLESS} SELECT count(*) FROM r", "too many steps"),
        ("UPDATE t SET a = (SELECT count(*) FROM t x, t y WHERE x.id + y.id > t.id)", "many steps"),
        (f"{ENDLESS} SELECT printf('%.*c', 3000, 'a') FROM r ORDER BY -n", "out of memory"),
        ("SELECT printf('%.*c', 2000000000, 'a')", "too big"),
        (f"SELECT instr({LONG}, substr({LONG}, 900000) || 'b')", "cost too much"),
        (f"SELECT edit_distance({LONG}, {LONG} || 'b')", "cost too much"),
        (f"{ENDLESS} SELECT sum(regexp_like(n, 'a' || n)) FROM r", "cost too much"),
    ],
)
def test_a_bad_statement_is_explained_and_changes_nothing(database, sql, message):
    before = database.select("SELECT * FROM t").rows
    with pytest.raises(InvalidAction, match=message):
        run(database, sql)
    assert database.select("SELECT * FROM t").rows == before
    assert apsw.hard_heap_limit(-1) == 0


def test_too_much_sql_is_refused(database):
    with pytest.raises(InvalidAction, match="the limit is"):
        database.select("SELECT 1" + " " * MAX_SQL_CHARS)


def test_the_clock_stops_slow_instructions(database, monkeypatch):
    hurried = replace(Budget.of(0, 0, 0), cpu_seconds=0.05)
    monkeypatch.setattr(Budget, "of", lambda *_: hurried)
    with pytest.raises(TimedOut, match="too long"):
        run(database, f"UPDATE t SET a = ({ENDLESS} SELECT sum(length(upper({LONG} || n))) FROM r)")
    assert database.select("SELECT a FROM t WHERE id = 1").rows == [("v 1",)]


@pytest.mark.parametrize(
    ("call", "message"),
    [("n", "too many steps"), ("length(regexp_replace(squeeze_spaces(n), '^1', ''))", "cost too")],
)
def test_counted_work_earns_its_time(database, monkeypatch, call, message):
    """The clock here follows the counts, as on a machine five times slower than ours."""

    def seconds():
        meter = database._meter
        if meter is None:
            return 0
        budget = meter._budget
        steps, work = budget.instructions - meter._instructions, budget.work - meter._work
        return 5 * (steps * 0.1e-6 + work * 1e-6)

    monkeypatch.setattr("dataops_core.engines.sqlite.budget._cpu_clock", lambda: seconds)
    with pytest.raises(InvalidAction, match=message):
        database.select(f"{ENDLESS} SELECT sum({call}) FROM r")


def test_select_cannot_write(database):
    with pytest.raises(InvalidAction, match="Only a SELECT"):
        database.select("WITH x AS (SELECT 1) DELETE FROM t")


@pytest.mark.parametrize(
    "source", ["OTHER", "main.other", "sqlite_schema", "sqlite_master", "t WHERE id IN other"]
)
def test_hidden_tables_cannot_be_read_or_counted(database, source):
    sql = f"SELECT count(*) FROM {source}"
    assert database.select(sql).rows
    with pytest.raises(InvalidAction, match="cannot be read"):
        database.select(sql, hidden=["other", "sqlite_master"])


def test_guarded_functions_answer_as_sqlite_does(database):
    sql = (
        "SELECT date('2020-01-31', '+1 day'), strftime('%Y', 0, 'unixepoch'), date(NULL), "
        "replace(a, 'v', 1.5), instr(a, 1), a LIKE 'V%', a GLOB 'V*', trim(a, '1v'), "
        "'a%' LIKE 'a!%' ESCAPE '!', printf('%5000d', id) FROM t LIMIT 3"
    )
    expected = database.connection.execute(sql).fetchall()
    assert database.select(sql).rows == expected


def test_a_wide_table_is_read_and_written():
    names = [f"a_rather_long_column_name_{n}" for n in range(500)]
    with Database() as wide:
        wide.connection.execute(f"CREATE TABLE t (id INTEGER PRIMARY KEY, {', '.join(names)})")
        wide.connection.execute(f"INSERT INTO t VALUES (1{', ?' * 500})", names)
        stored = wide.serialize()
    with Database(stored) as wide:
        assert run(wide, f"UPDATE t SET {names[-1]} = 'x'").updated == {1: (1, *names[:-1], "x")}


def test_honest_work_on_100_000_rows_fits_the_budget():
    fixes = quote_text(json.dumps({n: f"fixed {n % 9}" for n in range(1, 100_001)}))
    with Database(image(100_000)) as large:
        for sql in (
            f"UPDATE t SET a = f.value FROM json_each({fixes}) AS f WHERE t.id = f.key + 0",
            r"UPDATE t SET a = regexp_replace(a, '\s', '_')",
        ):
            assert len(run(large, sql).updated) == 100_000
        ranks = "SELECT a, rank() OVER (PARTITION BY a ORDER BY id) AS n FROM t"
        best = large.select(f"SELECT a, max(n) FROM ({ranks}) GROUP BY a")
    assert best.rows[0] == ("fixed_0", 11_111)


def test_a_query_at_the_heap_cap_cannot_fail_another_thread():
    stored, started = image(10), threading.Event()

    def greedy():
        with Database(stored) as database, pytest.raises(InvalidAction, match="out of memory"):
            started.set()
            database.select(f"{ENDLESS} SELECT {LONG} || n FROM r ORDER BY -n")

    def trusted():
        started.wait()
        with Database() as database:
            return database.connection.execute("SELECT length(randomblob(70000000))").get

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.submit(greedy), pool.submit(trusted)
        first.result()
        assert second.result() == 70_000_000
