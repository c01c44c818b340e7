"""A business domain: its streams of events, and the rules that each may be put through."""

from dataclasses import dataclass
from typing import Protocol

from pipeline_debug_env.tasks.warehouse.parts.builder import Builder, Flow, Spec
from pipeline_debug_env.tasks.warehouse.parts.vocabulary import Business, Events


class Rule(Protocol):
    def nodes(self, builder: Builder, flow: Flow) -> list[Spec]: ...


@dataclass(frozen=True, slots=True)
class Stream(Events):
    rules: tuple[Rule, ...]


@dataclass(frozen=True, slots=True)
class Domain(Business):
    # The first is the income, which the others add to or take from.
    streams: tuple[Stream, ...]
