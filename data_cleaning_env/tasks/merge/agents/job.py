"""What the first observation says of a merge."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from dataops_core.schemas import Json


class Job(NamedTuple):
    """
    Args:
        master: Its entry in the observation's `tables`.
        lead: The name of the table that the master is a copy of.
        sources: The entries of the tables to link.
        precedence: For each figure of the master, the names of the tables in order of trust.
    """

    master: Json
    lead: str
    sources: list[Json]
    precedence: Mapping[str, list[str]]

    @property
    def category(self) -> str:
        return str(self.master["columns"][2]["name"])


def read_job(observation: Json) -> Job:
    master, lead, *sources = observation["tables"]
    names = {table["name"] for table in observation["tables"]}
    lines = re.findall(r"^- (\w+): (.+)$", observation["task_description"], re.MULTILINE)
    precedence = {
        column: [word for word in re.findall(r"\w+", order) if word in names]
        for column, order in lines
    }
    return Job(master, lead["name"], sources, precedence)


def name_column(source: Json) -> str:
    return str(source["columns"][1]["name"])


def column_for(source: Json, column: str) -> str | None:
    """The source's name for a column of the master."""
    return next((e["name"] for e in source["columns"] if e["note"] == f"for {column}"), None)
