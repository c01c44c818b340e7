"""Reads a finished build: the manifest's models and tests, and the rows in the warehouse."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import duckdb
from sqlglot.errors import TokenError

from dataops_core.engines.duckdb import Table, folded
from dataops_core.engines.quoting import quote_name, quote_text
from dataops_core.errors import UsageError
from dataops_core.schemas import Json
from pipeline_debug_env.tasks.dbt.importing import sql_text
from pipeline_debug_env.tasks.dbt.importing.build import Build
from pipeline_debug_env.tasks.dbt.pack.contents import DataTest, Node

MAX_ROWS = 200_000

_RELATION = re.compile(r"\.".join([r'(?:"([^"]+)"|(\w+))'] * 3))
# Where several of these have one table, the first names it.
_KINDS = ("model", "snapshot", "seed", "source")


class Unreadable(Exception):
    """Says why a node's rows cannot go into a pack."""


class TooManyRows(Unreadable):
    pass


@dataclass
class Entry:
    """A node, and how to read its rows in the warehouse that dbt built."""

    node: Node
    relation: str
    # Why it is kept only as its rows, though dbt builds it.
    frozen: str | None = None
    reads_clock: bool = False


@dataclass
class Manifest:
    build: Build
    scratch: Path
    entries: dict[str, Entry] = field(default_factory=dict)
    tests: list[DataTest] = field(default_factory=list)
    # The names of the tests that read no model or source.
    loose_tests: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        metadata = self.build.manifest["metadata"]
        self.name: str = metadata["project_name"]
        self.now = datetime.fromisoformat(metadata["generated_at"])
        self._connection = self._connect()
        self._tables = {
            tuple(map(folded, row)): ".".join(map(quote_name, row))
            for row in self._connection.execute(
                "select table_catalog, table_schema, table_name from information_schema.tables"
            ).fetchall()
        }
        self._by_relation: dict[tuple[str, ...], str] = {}
        self._files: dict[str, str] = {}
        described = [
            *self.build.manifest["nodes"].values(),
            *self.build.manifest["sources"].values(),
        ]
        described.sort(key=lambda each: each["unique_id"])
        names = {
            each["unique_id"]: self._register(each)
            for kind in _KINDS
            for each in described
            if each["resource_type"] == kind
            and (each.get("relation_name") or each.get("compiled_code"))
        }
        for each in described:
            if each["resource_type"] == "model" and each.get("compiled_code"):
                self._read_model(self.entries[names[each["unique_id"]]], each)
            elif each["resource_type"] == "snapshot":
                self.entries[names[each["unique_id"]]].frozen = "it is a snapshot"
            elif each["resource_type"] == "test" and each.get("compiled_code"):
                self._read_test(each, names)

    def rows(self, name: str) -> Table:
        """A node's rows as dbt left them."""
        relation, file = self.entries[name].relation, self.scratch / "rows.parquet"
        try:
            ((count,),) = self._connection.execute(
                f"copy (from {relation} limit {MAX_ROWS + 1}) to {quote_text(str(file))} "
                "(format parquet, compression zstd)"
            ).fetchall()
        except duckdb.Error as error:
            reason = str(error).partition("\n")[0][:300]
            raise Unreadable(f"its rows cannot be stored: {reason}") from None
        if count > MAX_ROWS:
            raise TooManyRows(f"it has over {MAX_ROWS:,} rows")
        return Table.stored(file.read_bytes())

    def close(self) -> None:
        self._connection.close()

    def _connect(self) -> duckdb.DuckDBPyConnection:
        (_, main), *attached = self.build.profile.databases.items()
        try:
            connection = duckdb.connect(main, config={"threads": 1})
            for alias, file in attached:
                connection.execute(
                    f"attach {quote_text(str(file))} as {quote_name(alias)}"
                ).fetchall()
        except duckdb.Error as error:
            raise UsageError(
                f"DuckDB {duckdb.__version__} cannot open the database that dbt wrote: {error}"
            ) from None
        folders = quote_text(",".join(map(str, self.build.folders)))
        connection.execute(f"set file_search_path = {folders}; set TimeZone = 'UTC'").fetchall()
        return connection

    def _register(self, described: Json) -> str:
        relation = described.get("relation_name")
        if relation is None:
            key: tuple[str, ...] = (folded(sql_text.EPHEMERAL_PREFIX + described["alias"]),)
            relation = f"({described.get('compiled_code')}\n)"
        elif parts := _RELATION.fullmatch(relation):
            key = tuple(folded(part) for part in parts.groups() if part)
        else:
            key = (relation,)
        if key not in self._by_relation:
            version = f"_v{described['version']}" if described.get("version") else ""
            owner = described.get("source_name") or described["package_name"]
            self._add(key, described["name"] + version, owner, relation)
            if relation == key[0]:  # a source that is a file, or a call that reads some
                self._files[relation] = self._by_relation[key]
        entry = self.entries[self._by_relation[key]]
        columns = {
            folded(name): column["description"].strip()
            for name, column in described["columns"].items()
            if column["description"].strip()
        }
        description = entry.node.description or described["description"].strip()
        entry.node = Node(
            name=entry.node.name, description=description, columns=columns | entry.node.columns
        )
        return entry.node.name

    def _add(self, key: tuple[str, ...], wanted: str, owner: str, relation: str) -> None:
        name = re.sub(r"[^a-z0-9_]|^(?=\d)", "_", folded(wanted))
        while name in self.entries:
            name = f"{re.sub(r'[^a-z0-9_]', '_', folded(owner))}_{name}"
        self._by_relation[key] = name
        self.entries[name] = Entry(Node(name=name), relation)

    def _resolve(self, parts: tuple[str, ...]) -> str | None:
        """A table that the SQL names outright, with no `ref` or `source`, becomes a source."""
        if parts in self._by_relation:
            return self._by_relation[parts]
        default = folded(next(iter(self.build.profile.databases)))
        *schema, table = parts
        for key in (parts, (default, *(schema or ["main"]), table), (*schema, "main", table)):
            if key in self._tables and key not in self._by_relation:
                self._add(key, table, key[1], self._tables[key])
            if key in self._by_relation:
                return self._by_relation[key]
        return None

    def _portable(self, described: Json) -> tuple[str, bool]:
        """The SQL for a pack, and whether it read the clock."""
        sql = sql_text.without_injected_ctes(described)
        for relation in sorted(self._files, key=len, reverse=True):
            sql = sql.replace(relation, quote_name(self._files[relation]))
        stopped = sql
        with suppress(TokenError):  # it then fails to run, and is left out for that
            files: dict[tuple[str, ...], str] = {(name,): name for name in self._files.values()}
            sql = sql_text.with_bare_names(sql, lambda name: files.get(name) or self._resolve(name))
            sql = sql_text.tidied(sql)
            stopped = sql_text.with_stopped_clock(sql, self.now)
        return stopped, stopped != sql

    def _read_model(self, entry: Entry, described: Json) -> None:
        if described["language"] == "python":
            entry.frozen = "it is a Python model"
        else:
            sql, entry.reads_clock = self._portable(described)
            entry.node = entry.node.model_copy(update={"sql": sql})

    def _read_test(self, described: Json, names: dict[str, str]) -> None:
        tested = [described.get("attached_node"), *described["depends_on"]["nodes"]]
        node = next((names[each] for each in tested if each in names), None)
        if node is None:
            self.loose_tests.append(described["name"])
            return
        config = described["config"]
        failures = count = config["fail_calc"]
        fails = config["warn_if" if config["severity"].lower() == "warn" else "error_if"]
        if (failures, fails) != ("count(*)", "!= 0"):  # it may fail at 0, or at 0.3
            count = f"greatest(try_cast({failures} as bigint), 1)"
        sql = (
            f"select case when {failures} {fails} then {count} else 0 end from (\n"
            f"{self._portable(described)[0]}\n)"
        )
        self.tests.append(DataTest(name=described["name"], node=node, sql=sql))
