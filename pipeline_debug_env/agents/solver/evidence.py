"""What the solver has learnt, and which of the breaches that it found can explain the incident."""

import re

from dataops_core.schemas import Json
from pipeline_debug_env.agents.actions import upstream
from pipeline_debug_env.agents.log import crashed_nodes
from pipeline_debug_env.agents.solver.checks import COPIES, ROWS
from pipeline_debug_env.agents.solver.contracts import Contract

# For each node, the columns on which the incident depends.
Lineage = dict[str, set[str]]


class Evidence:
    def __init__(self, opening: Json) -> None:
        self._graph = opening["graph"]
        self._log = opening["error_log"]
        self.crashed = crashed_nodes(self._log)
        self._symptom = (self.crashed or [opening["current_node"]])[0]
        self._order = upstream(self._graph, self._symptom)
        self.views: dict[str, Json] = {}
        self.contracts: dict[str, Contract] = {}
        # For each node that was tested, the names of what breaks its contract.
        self.breaches: dict[str, set[str]] = {}
        self.note(opening)

    def note(self, view: Json) -> None:
        node, sample = view["current_node"], view["sample"]
        self.views[node] = view
        self.contracts[node] = contract = Contract.read(view["node_description"])
        if sample is None:
            self.breaches[node] = set()
        elif missing := set(contract.columns) - set(sample["columns"]):
            self.breaches[node] = missing

    def take_untested(self) -> dict[str, Contract]:
        untested = {
            node: each for node, each in self.contracts.items() if node not in self.breaches
        }
        self.breaches.update((node, set()) for node in untested)
        return untested

    def unread(self, suspects: list[str]) -> list[str]:
        """First those whose contracts will tell whether a breach reaches the incident."""
        _, possible = self.root_candidates(suspects)
        unread = [node for node in suspects if node not in self.views]
        return sorted(unread, key=lambda node: self._first_fed(node, possible))

    def root_candidates(self, suspects: list[str]) -> tuple[list[str], list[str]]:
        """The breaches that reach the incident, and those that may: furthest upstream first."""
        breached = [node for node in self._order if node in suspects and self.breaches.get(node)]
        known, assumed = self._lineage(assuming=False), self._lineage(assuming=True)
        return (
            [node for node in breached if self._matters(node, known)],
            [node for node in breached if self._matters(node, assumed)],
        )

    def _first_fed(self, node: str, feeders: list[str]) -> int:
        above = upstream(self._graph, node)
        return next((n for n, feeder in enumerate(feeders) if feeder in above), len(feeders))

    def _lineage(self, assuming: bool) -> Lineage:
        """If `assuming`, a node that is unread is taken to need every column of its parents."""
        wanted: Lineage = {}
        for node in reversed(self._order):
            contract = self.contracts.get(node)
            if contract is None:
                for parent in self._graph[node] if assuming else ():
                    known = self.contracts.get(parent, Contract())
                    wanted.setdefault(parent, set()).update(known.columns)
                continue
            if node == self._symptom:
                wanted[node] = self._symptom_columns(contract)
            for parent, column in contract.reads(wanted.get(node, ())):
                wanted.setdefault(parent, set()).add(column)
        return wanted

    def _symptom_columns(self, contract: Contract) -> set[str]:
        named = re.findall(rf"\b{self._symptom}\.(\w+)", self._log)
        return {*(named or contract.columns), *contract.grain}

    def _matters(self, node: str, lineage: Lineage) -> bool:
        return any(
            name == ROWS
            or name in lineage.get(node, ())
            or (name == COPIES and not self._deduplicated(node))
            for name in self.breaches[node]
        )

    def _deduplicated(self, node: str) -> bool:
        """Whether every path from the node to the incident keeps one row for each key."""
        readers = [name for name in self._order if node in self._graph[name]]
        return bool(readers) and all(
            self._picks_one(name) or self._deduplicated(name) for name in readers
        )

    def _picks_one(self, node: str) -> bool:
        picks = node in self.contracts and self.contracts[node].pick is not None
        return picks and node not in self.crashed and ROWS not in self.breaches.get(node, ())
