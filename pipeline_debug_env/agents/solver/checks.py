"""Queries that tell whether nodes keep their contracts."""

from collections.abc import Mapping

from pipeline_debug_env.agents.solver import phrases
from pipeline_debug_env.agents.solver.contracts import Contract

# In place of a column's name: rows are missing, or are there and should not be.
ROWS = "*"
# In place of a column's name: a source holds exact copies of rows.
COPIES = "="


def breaches_query(contracts: Mapping[str, Contract]) -> str:
    """One row a node: its name, and the names of what breaks its contract, between spaces."""
    return "\nUNION ALL\n".join(
        _transform_check(name, contract) if contract.inputs else _source_check(name, contract)
        for name, contract in contracts.items()
    )


def _source_check(node: str, contract: Contract) -> str:
    broken = [
        (name, f"NOT MIN({phrases.rules_kept(name, words)})")
        for name, words in contract.columns.items()
    ]
    broken += [(ROWS, f"NOT ({promise})") for promise in contract.totals]
    different_rows = f"(SELECT COUNT(*) FROM (SELECT DISTINCT * FROM {node}))"
    keys = f"(SELECT COUNT(*) FROM (SELECT DISTINCT {', '.join(contract.grain)} FROM {node}))"
    broken += [(ROWS, f"{different_rows} > {keys}"), (COPIES, f"COUNT(*) > {different_rows}")]
    return f"SELECT '{node}', {_names_of(broken)} FROM {node}"


def _transform_check(node: str, contract: Contract) -> str:
    """Lays the rows that the contract asks for beside the node's own, key by key."""
    keys = contract.grain or list(contract.columns)[:1]
    columns = ", ".join(contract.columns)
    values = [name for name in contract.columns if name not in keys]
    sides = [
        f"MAX(IIF(side = {side}, {name}, NULL)) AS {prefix}_{name}"
        for name in values
        for prefix, side in (("due", 1), ("got", -1))
    ]
    paired = (
        f"SELECT {', '.join(['SUM(side) AS lacking', *sides])} FROM ("
        f"SELECT 1 AS side, {columns} FROM ({contract.sql()}) "
        f"UNION ALL SELECT -1, {columns} FROM {node}) GROUP BY {', '.join(keys)}"
    )
    broken = [(ROWS, "MAX(lacking <> 0)")]
    broken += [(name, _differs(f"due_{name}", f"got_{name}")) for name in values]
    return f"SELECT '{node}', {_names_of(broken)} FROM ({paired})"


def _differs(due: str, got: str) -> str:
    """A whole column of integers for reals differs even if equal: a child would divide it so."""
    numbers = f"typeof({due}) IN ('integer', 'real') AND typeof({got}) IN ('integer', 'real')"
    unequal = f"IIF({numbers}, abs({due} - {got}) > 1e-9 * (1 + abs({due})), {due} IS NOT {got})"
    return f"MAX({unequal}) OR MIN(typeof({due}) = 'real' AND typeof({got}) = 'integer')"


def _names_of(broken: list[tuple[str, str]]) -> str:
    return " || ".join(f"IIF({test}, '{name} ', '')" for name, test in broken)
