"""Repairs a node without writing SQL, by reverting the last diff in its history."""

import re

from dataops_core.agent import Script
from dataops_core.schemas import Json
from pipeline_debug_env.agents.actions import act, submit_node
from pipeline_debug_env.agents.solver.evidence import Evidence
from pipeline_debug_env.agents.solver.search import find_root

# Lines that were added together, and the lines that they replaced.
_HUNK = re.compile(r"(?=[-+] )((?:- .*\n)*)((?:\+ .*\n)*)")


def revert_last_diff(opening: Json) -> Script:
    """The solver finds the node, so this measures what the repair adds to the diagnosis."""
    root = yield from find_root(opening, Evidence(opening))
    sql = (yield act("inspect_node", root))["sql"]
    changes = (yield act("view_history", root))["history"]["changes"]
    diff = next((change["diff"] for change in changes if change["diff"]), None)
    yield from submit_node(opening, root, reverted(sql, diff) if sql and diff else None)


def reverted(sql: str, diff: str) -> str:
    """The SQL as it was before a diff, which has neither line numbers nor indents."""
    lines = [line.strip() for line in sql.splitlines()]
    for hunk in _HUNK.findall(f"{diff}\n"):
        removed, added = ([line[2:] for line in part.splitlines()] for part in hunk)
        at = _place_of(added, lines) if added else _end_of_filters(lines)
        lines[at : at + len(added)] = removed
    return "\n".join(lines)


def _place_of(added: list[str], lines: list[str]) -> int:
    return next((at for at in range(len(lines)) if lines[at : at + len(added)] == added), 0)


def _end_of_filters(lines: list[str]) -> int:
    """A line that was removed and not replaced is most often a filter."""
    return next((at for at, line in enumerate(lines) if line.startswith("group by")), len(lines))
