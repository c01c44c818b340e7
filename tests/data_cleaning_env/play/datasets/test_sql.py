import pickle
import random

import pytest

from data_cleaning_env.play.datasets import statements
from data_cleaning_env.play.datasets.loading import load
from data_cleaning_env.records.dataset import ID, Column, DataTable
from dataops_core import datasets
from dataops_core.engines.sqlite.workspace import MOST_SCRATCH_OBJECTS, Workspace
from tests.support.toy_dataset import rows, sql, start

COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {})"


def everything(episode):
    names = ("sqlite_schema", "products", "orders", "links", "mine")
    return [rows(episode, f"SELECT * FROM {name}") for name in names]


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("UPDATE products SET price = 0", "read-only"),
        ("UPDATE main.PRODUCTS SET price = 0 WHERE 0", "read-only"),
        ("DELETE FROM products", "read-only"),
        ("REPLACE INTO products VALUES ('tea', 1)", "read-only"),
        ("WITH x AS (SELECT 1) INSERT INTO products SELECT 'a', 1 FROM x", "read-only"),
        ("DROP TABLE products", "cannot be dropped"),
        ("DROP TABLE orders", "cannot be dropped"),
        ("DROP VIEW products", "read-only"),
        ("ALTER TABLE products RENAME TO gone", "not ALTER"),
        ("CREATE TEMP TABLE products (sku, price)", "already exists"),
        ("CREATE /**/ TEMP TABLE products (sku, price)", "no temp schema"),
        ("CREATE TABLE temp.products (sku, price)", "no temp schema"),
        ("CREATE VIEW temp.products AS SELECT 1", "no temp schema"),
        ("CREATE TRIGGER t AFTER INSERT ON mine BEGIN DELETE FROM products; END", "Only tables"),
        ("CREATE TEMP TRIGGER t AFTER INSERT ON mine BEGIN SELECT 1; END", "Only tables"),
        ("CREATE VIRTUAL TABLE v USING fts5(a)", "Only tables"),
        ("UPDATE sqlite_schema SET sql = ''", "may not be modified"),
        ("DELETE FROM sqlite_master", "may not be modified"),
        ("UPDATE sqlite_dbpage SET data = x'00'", "no such table"),
        ("SELECT * FROM pragma_database_list", "authoriz"),
        ("PRAGMA writable_schema = 1", "not PRAGMA"),
        ("ATTACH ':memory:' AS other", "not ATTACH"),
        ("VACUUM", "not VACUUM"),
        ("CREATE TABLE a (x); CREATE TABLE b (x)", "one statement"),
        ("CREATE VIEW v AS SELECT random()", "not offered"),
        ("CREATE VIEW v AS SELECT missing FROM orders", "no such column"),
        ("CREATE VIEW v AS SELECT * FROM v", "circularly"),
        ("CREATE TABLE t AS SELECT random()", "not offered"),
        ("CREATE TABLE t AS SELECT date('now')", "clock"),
        ("CREATE TABLE t (a DEFAULT (random()))", "not offered"),
        ("CREATE TABLE t (a DEFAULT ('' || random() || ''))", "not offered"),
        ("CREATE TABLE t (a DEFAULT CURRENT_TIMESTAMP)", "not offered"),
        ("CREATE TABLE t (a CHECK (random() > 0))", "not offered"),
        ("CREATE TABLE t (a, b AS (zeroblob(a)))", "not offered"),
        ("CREATE INDEX i ON products (zeroblob(price))", "not offered"),
        ("CREATE INDEX i ON products (sku) WHERE zeroblob(price)", "not offered"),
        ("CREATE INDEX i ON products (date(iif(price, 'now', 0)))", "clock"),
        (f"INSERT INTO mine (rowid) VALUES ({2**63 - 1}), (NULL)", "at most"),
        (f"UPDATE mine SET rowid = {2**63 - 1}", "at most"),
        ("INSERT INTO orders (id) VALUES (0)", "1 or more"),
        ("UPDATE orders SET id = id + 10", "cannot be changed"),
        ("UPDATE orders SET units = iif(id = 3, 'many', 5)", "cannot store TEXT"),
        ("UPDATE OR FAIL orders SET units = iif(id = 3, 0.5, 5)", "cannot store REAL"),
        ("UPDATE orders SET sku = x'00'", "cannot store BLOB"),
        ("UPDATE orders SET sku = char(0)", "NUL"),
        ("UPDATE orders SET sku = CAST(x'ff' AS TEXT)", "UTF-8"),
        ("UPDATE orders SET price = 1e999", "infinite"),
        ("UPDATE links SET name = ''", "only an UPDATE of sku"),
        ("DELETE FROM links", "only an UPDATE of sku"),
        ("INSERT INTO links (sku) VALUES ('jam')", "only an UPDATE of sku"),
        ("UPDATE OR REPLACE links SET sku = 'tea'", "only an UPDATE of sku"),
        (f"{COUNTING.format(11_000)} INSERT INTO orders (units) SELECT i FROM n", "the limit is"),
        (f"CREATE TABLE t AS {COUNTING.format(-1)} SELECT printf('%3000d', i) FROM n", "no room"),
        (f"CREATE VIEW v AS SELECT '{'x' * 200_000}' AS long", "characters in all"),
    ],
    ids=lambda value: value[:50],
)
def test_a_refused_statement_says_why_and_changes_nothing(statement, reason):
    episode = start()
    rows(episode, "CREATE TABLE mine AS SELECT 1 AS a")
    rows(episode, "CREATE UNIQUE INDEX one_each ON links (sku)")
    before = everything(episode)
    step = sql(episode, statement)
    assert step.was_invalid
    assert reason in step.observation["text"]
    assert everything(episode) == before


def test_scratch_objects_last_for_the_episode_and_for_no_other():
    episode, other = start(), start()
    assert episode.instance is other.instance
    long_list = ", ".join(f"'{n}'" for n in range(2000))
    for statement, message in [
        ("CREATE TEMP TABLE dear AS SELECT * FROM products WHERE price > 3", "'dear' with 2 rows."),
        ("CREATE TABLE notes (n INTEGER PRIMARY KEY AUTOINCREMENT, t DEFAULT 'it''s')", "0 rows."),
        ("INSERT INTO notes DEFAULT VALUES", "Changed 1 row."),
        ("CREATE INDEX by_word ON products (words(sku))", "Created the index 'by_word'."),
        (f"CREATE VIEW v AS SELECT * FROM dear WHERE sku IN ('oil', {long_list})", "view 'v'."),
        ("CREATE TABLE IF NOT EXISTS dear (a)", "Changed 0 rows."),
        ("DROP TABLE IF EXISTS absent", "Changed 0 rows."),
    ]:
        assert sql(episode, statement).observation["last_action_result"].endswith(message)
        episode = pickle.loads(pickle.dumps(episode))
    joined = "SELECT v.sku, t FROM v, notes, products p WHERE words(p.sku) = json_array(v.sku)"
    assert rows(episode, joined) == [["oil", "it's"]]
    assert sql(other, "SELECT * FROM dear").was_invalid
    for statement in ("DROP VIEW v", "DROP INDEX by_word", "DROP TABLE dear"):
        assert sql(episode, statement).observation["text"].startswith("Dropped the")
    assert sql(episode, "SELECT * FROM dear").was_invalid


def test_a_view_cannot_come_to_hide_a_function():
    episode = start()
    rows(episode, "CREATE VIEW later AS SELECT date(iif(units, 'now', NULL)) AS day FROM orders")
    step = episode.step({"action_type": "view_rows", "table": "later"})
    assert "cannot read the clock" in step.observation["text"]


def test_scratch_objects_are_counted():
    episode = start()
    for number in range(MOST_SCRATCH_OBJECTS):
        rows(episode, f"CREATE VIEW v{number} AS SELECT 1")
    assert sql(episode, "CREATE TABLE more (a)").was_invalid
    rows(episode, "DROP VIEW v0")
    rows(episode, "CREATE TABLE more (a)")


def test_dropping_a_table_gives_its_room_back():
    episode = start()
    large = f"AS {COUNTING.format(3_000)} SELECT printf('%3500d', i) FROM n"
    rows(episode, f"CREATE TABLE a {large}")
    assert "no room" in sql(episode, f"CREATE TABLE b {large}").observation["text"]
    rows(episode, "DROP TABLE a")
    rows(episode, f"CREATE TABLE b {large}")


@pytest.mark.parametrize(
    ("call", "answer"),
    [
        # The example in PostgreSQL's manual for pg_trgm, and Winkler's own.
        ("similarity('word', 'two words')", 0.3636),
        ("jaro_winkler_similarity('MARTHA', 'MARHTA')", 0.9611),
        ("similarity('Beef, ground', 'GROUND BEEF')", 1.0),
        ("similarity('', '--')", 0.0),
        ("similarity(NULL, 'a')", None),
        ("words('Crème, 2% FAT_free')", '["crème","2","fat","free"]'),
    ],
)
def test_matching_helpers(call, answer):
    assert rows(start(), f"SELECT {call}") == [[answer]]


def test_two_lists_of_3000_real_foods_can_be_matched_within_the_limits():
    foods = random.Random(0).sample(datasets.load("usda_sr26", "food").rows, 3000)
    names = [(key, food[2]) for key, food in enumerate(foods, 1)]
    cut = [(key, " ".join(word[:6] for word in name.upper().split())) for key, name in names]
    columns = (ID, Column("name", "TEXT"))
    base = load([DataTable("a", columns, names), DataTable("b", columns, cut, writable=True)])
    with Workspace(base, base.unchanged()) as workspace:
        for side in "ab":
            words = f"SELECT DISTINCT {side}.id, value AS word FROM {side}, json_each(words(name))"
            workspace.execute(f"CREATE TABLE words_{side} AS {words}")
        found = workspace.execute("""
            WITH rare AS (SELECT word FROM words_a GROUP BY 1 HAVING count(*) < 25),
            pairs AS (
                SELECT DISTINCT x.id AS a_id, y.id AS b_id
                FROM rare JOIN words_a x USING (word) JOIN words_b y USING (word)
            )
            SELECT b_id, a_id, max(similarity(a.name, b.name))
            FROM pairs JOIN a ON a.id = a_id JOIN b ON b.id = b_id GROUP BY b_id
        """)
    assert sum(ours == theirs for ours, theirs, _ in found.rows) > 1800


def test_rewrite_reaches_any_rows_exactly(monkeypatch):
    monkeypatch.setattr(statements, "_STATEMENT_CHARS", 5_000)
    rng = random.Random(0)
    texts = ["it's", '"é"\\', "", "007", "[1]", "null", None]

    def row(key):
        real = rng.choice([None, 2.0, round(rng.random() * 100, 2), rng.random() * 10**-9])
        return key, rng.choice(texts), rng.choice([None, 0, -(2**62)]), real

    columns = (ID, Column('a "b"', "TEXT"), Column("value", "INTEGER"), Column("key", "REAL"))
    table = DataTable("new", columns, [row(key) for key in range(1, 400)], writable=True)
    target = [row(None), *table.rows[:50], *map(row, range(100, 450))]
    base = load([table])
    with Workspace(base, base.unchanged()) as workspace:
        for statement in statements.rewrite(table, target):
            workspace.execute(statement)
        assert workspace.read("SELECT * FROM new").rows == [*target[1:], (450, *target[0][1:])]
    assert statements.rewrite(table, table.rows) == []
