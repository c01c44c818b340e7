"""A project's `incidents.yml` and handbook: the rules, data changes and slices that a seed draws.

Texts and SQL are templates for `string.Template`.
"""

from string import Template
from typing import Literal

from pydantic import Field

from pipeline_debug_env.tasks.dbt.pack.contents import Figure, Record


class Site(Record):
    """A piece of a model's SQL, which occurs in it once."""

    model: str
    text: str


class RuleChoice(Record):
    # The text of each of the rule's sites.
    sql: tuple[str, ...]
    # Wordings for the handbook.
    words: tuple[str, ...] = Field(min_length=1)
    # If there are any, it stands for one choice with each as `$value`.
    values: tuple[str | int | float, ...] = ()


class Rule(Record):
    """A business definition that could have been another."""

    kind: str
    sites: tuple[Site, ...] = Field(min_length=1)
    choices: tuple[RuleChoice, ...] = Field(min_length=1)
    messages: tuple[str, ...] = Field(min_length=1)


class Fix(Site):
    sql: str


class DataChange(Record):
    """Something that happens to a feed, and the code that handles it."""

    kind: str
    # A query of the slice's sources. One of its rows fills in the templates.
    parameters: str
    sources: dict[str, str] = Field(min_length=1)
    fix: tuple[Fix, ...] = Field(min_length=1)
    # Wordings of a note about it. They take no parameters, since every seed shows one.
    notice: tuple[str, ...] = ()
    # The handbook's sentence that settles the handling.
    policy: str = ""
    # A query whose result shows the change, and tells its parameters from any others.
    probe: str
    explanation: str
    messages: tuple[str, ...] = Field(min_length=1)
    # Whether the fix needs a fact that only the rows give, which no tolerant parsing replaces.
    needs_query: bool = False

    @property
    def has_parameters(self) -> bool:
        return any(Template(fix.sql).get_identifiers() for fix in self.fix)


class Refactor(Site):
    """Other ways to write a site, which give the same rows."""

    sql: tuple[str, ...] = Field(min_length=1)
    message: str


class Slices(Record):
    periods: tuple[dict[str, str | int], ...] = Field(min_length=1)
    samples: int = Field(ge=2)
    sources: dict[str, str] = Field(min_length=1)


class Playbook(Record):
    format: Literal[1]
    title: str
    credit: str
    about: tuple[str, ...] = Field(min_length=1)
    audit: tuple[str, ...] = Field(min_length=1)
    slices: Slices
    rules: dict[str, Rule]
    changes: dict[str, DataChange]
    refactors: tuple[Refactor, ...]
    figures: tuple[Figure, ...] = Field(min_length=1)
    # Each page, by its file's name.
    handbook: dict[str, str]
