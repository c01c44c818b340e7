"""Follows the incident's columns upstream, then tests every node on the way in a few queries."""

import re
from collections.abc import Iterable

from dataops_core.agent import Script
from dataops_core.schemas import Json
from pipeline_debug_env.agents.log import crashed_nodes
from pipeline_debug_env.agents.moves import Steps, accuse, act, offers, upstream
from pipeline_debug_env.agents.solver.checks import COPIES, ROWS, breaches_query
from pipeline_debug_env.agents.solver.contracts import Contract
from pipeline_debug_env.pipeline import Node, Pipeline, Row, Table
from pipeline_debug_env.runner import Run

_NODES_PER_QUERY = 25


def solver(opening: Json) -> Script:
    search = _Search(opening)
    root = yield from search.find_root()
    contract = search.contracts.get(root)
    yield from accuse(opening, root, contract.sql() if contract and contract.inputs else None)


class _Search:
    def __init__(self, opening: Json) -> None:
        self.graph = opening["graph"]
        self.output = opening["current_node"]
        self.order = upstream(self.graph, self.output)
        self.log = opening["error_log"]
        self.crashed = crashed_nodes(self.log)
        self.may_query = offers(opening, "run_query")
        # One action is kept for the submission.
        self.actions_left = opening["max_actions"] - 1
        self.views: dict[str, Json] = {}
        self.contracts: dict[str, Contract] = {}
        # For each node that was tested, the names of what breaks its contract.
        self.breaches: dict[str, set[str]] = {}
        self._note(opening)

    def find_root(self) -> Steps[str]:
        while True:
            unread = [node for node in self._lineage() if node not in self.views]
            untested = [node for node in self.views if node not in self.breaches]
            if unread and self.actions_left > 1 and len(untested) < _NODES_PER_QUERY:
                self.actions_left -= 1
                self._note((yield act("inspect_node", self._likeliest(unread))))
                continue
            if untested and self.actions_left:
                yield from self._test(untested)
            culprits = self._culprits()
            if culprits or not unread or self.actions_left <= 1:
                return (culprits or unread or self.crashed or [self.output])[0]

    def _note(self, view: Json) -> None:
        self.views[view["current_node"]] = view
        self.contracts[view["current_node"]] = Contract.read(view["node_description"])

    def _lineage(self) -> dict[str, set[str]]:
        """The columns of each node on which the incident depends, as far as has been read."""
        start = self.crashed[0] if self.crashed else self.output
        wanted = {start: set(re.findall(rf"`{start}\.(\w+)`", self.log))}
        for node in reversed(self.order):
            if node in wanted and node in self.contracts:
                contract = self.contracts[node]
                if node == start:
                    wanted[node] = {*(wanted[node] or contract.columns), *contract.grain}
                for parent, column in contract.reads(wanted[node]):
                    wanted.setdefault(parent, set()).add(column)
        return wanted

    def _likeliest(self, unread: list[str]) -> str:
        return unread[0]

    def _test(self, nodes: list[str]) -> Steps[None]:
        for node in nodes:
            self.breaches[node] = self._missing_columns(node)
        testable = {
            node: self.contracts[node]
            for node in nodes
            if self.views[node]["sample"] and not self.breaches[node]
        }
        if not testable:
            return
        sql = breaches_query(testable)
        if self.may_query:
            self.actions_left -= 1
            result = (yield {"action_type": "run_query", "sql": sql})["query_result"]
            rows = result["rows"] if result else []
        else:
            rows = self._query_samples(sql)
        for node, names in rows:
            self.breaches[node] = set(names.split())

    def _missing_columns(self, node: str) -> set[str]:
        sample = self.views[node]["sample"]
        return set(self.contracts[node].columns) - set(sample["columns"]) if sample else set()

    def _query_samples(self, sql: str) -> list[Row]:
        """A starter has no `run_query`, but its samples hold every row."""
        samples = {
            node: Table(tuple(view["sample"]["columns"]), view["sample"]["rows"])
            for node, view in self.views.items()
            if view["sample"]
        }
        with Run(Pipeline(Node(name, "", ()) for name in samples), samples) as copy:
            return copy.query(sql)

    def _culprits(self) -> list[str]:
        """The nodes whose breach can reach the incident, the furthest upstream first."""
        wanted = self._lineage()
        return [
            node
            for node in self.order
            if node in wanted and self._matters(node, self.breaches.get(node, ()), wanted[node])
        ]

    def _matters(self, node: str, breaches: Iterable[str], wanted: set[str]) -> bool:
        return any(
            name == ROWS or name in wanted or (name == COPIES and not self._deduplicated(node))
            for name in breaches
        )

    def _deduplicated(self, node: str) -> bool:
        """Whether every path from the node to the incident keeps one row for each key."""
        readers = [name for name in self.contracts if node in self.graph[name]]
        return bool(readers) and all(
            self.contracts[name].pick or self._deduplicated(name) for name in readers
        )
