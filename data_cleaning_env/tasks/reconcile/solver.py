"""A blind reference: it reads the tables and their listings, and writes back what they settle."""

from data_cleaning_env.agents.datasets import read_tables
from data_cleaning_env.play.actions import run_sql, submit
from data_cleaning_env.play.datasets.statements import rewrite
from data_cleaning_env.tasks.reconcile.checks.evidence import Evidence
from data_cleaning_env.tasks.reconcile.dictionary import read_schema
from data_cleaning_env.tasks.reconcile.inference.patterns import Patterns
from data_cleaning_env.tasks.reconcile.inference.search import reconcile
from data_cleaning_env.tasks.reconcile.inference.worksheet import Worksheet
from dataops_core.agent import Script
from dataops_core.schemas import Json


def solve(observation: Json) -> Script:
    tables = yield from read_tables(observation)
    schema = read_schema(list(tables.values()))
    evidence, fact = Evidence(schema, tables.values()), tables[schema.table]
    encode, decode = evidence.layout.encode, evidence.layout.decode
    held = [encode(row) for row in tables[schema.held].rows] if schema.held else []
    sheet = Worksheet(evidence, {int(row[0] or 0): encode(row[1:]) for row in fact.rows}, held)
    reconcile(Patterns(sheet))
    for statement in rewrite(fact, [(id, *decode(row)) for id, row in sheet.mended()]):
        yield run_sql(statement)
    yield submit()
