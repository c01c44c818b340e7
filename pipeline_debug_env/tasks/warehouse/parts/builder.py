"""A warehouse, and the builder that puts its parts together."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from random import Random

from pipeline_debug_env.dag.pipeline import Column
from pipeline_debug_env.tasks.warehouse.parts.calendar import Calendar
from pipeline_debug_env.tasks.warehouse.parts.formulas import KEY_DIGITS, Condition, Formula
from pipeline_debug_env.tasks.warehouse.parts.models import Match, Model, Output, carried
from pipeline_debug_env.tasks.warehouse.parts.sources import Field, Source
from pipeline_debug_env.tasks.warehouse.parts.vocabulary import Business, Events, Key, Label, Lookup

Spec = Source | Model
Specs = Mapping[str, Spec]

LOADED = "loaded_on"
STATUS = "status"
WEEK = "week"
_KEYS_PER_KIND = 14


@dataclass(frozen=True, slots=True)
class Warehouse:
    """A healthy pipeline, in build order, and the figure of its report that is reconciled."""

    specs: Specs
    calendar: Calendar
    figure: str
    # The columns by which the ledger knows the figure.
    ledger_grain: tuple[str, ...]

    @property
    def output(self) -> str:
        return list(self.specs)[-1]


@dataclass(slots=True)
class Builder:
    domain: Business
    segments: tuple[str, ...]
    calendar: Calendar
    rng: Random
    specs: dict[str, Spec] = field(default_factory=dict)
    # Tables that several rules may read are designed once, whether or not one reads them yet.
    rate_tables: dict[Lookup, list[Spec]] = field(default_factory=dict)
    _shared_sources: dict[str, Source] = field(default_factory=dict)
    _key_values: dict[Key, tuple[str, ...]] = field(default_factory=dict)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def missing(self, specs: list[Spec]) -> list[Spec]:
        return [spec for spec in specs if spec.name not in self.specs]

    def add(self, specs: list[Spec]) -> None:
        self.specs.update((spec.name, spec) for spec in self.missing(specs))

    def shared_source(self, entity: str, design: Callable[[], Source]) -> Source:
        if entity not in self._shared_sources:
            self._shared_sources[entity] = design()
        return self._shared_sources[entity]

    def values_of(self, key: Key) -> tuple[str, ...]:
        if key not in self._key_values:
            numbers = sorted(
                self.rng.sample(range(100, 1000 if key.prefix else 9000), _KEYS_PER_KIND)
            )
            self._key_values[key] = tuple(
                f"{key.prefix}-{number}" if key.prefix else f"{number:0{KEY_DIGITS}}"
                for number in numbers
            )
        return self._key_values[key]


def key_field(key: Key, name: str = "") -> Field:
    if key.prefix:
        return Field(name or key.name, "TEXT", "key", length=len(key.prefix) + len("-000"))
    return Field(name or key.name, "TEXT", "key", digits=KEY_DIGITS)


def label_field(label: Label) -> Field:
    return Field(label.name, "TEXT", "label", allowed=label.values)


@dataclass(frozen=True, slots=True)
class Flow:
    """A stream's events as one model holds them: those of one segment, or of all."""

    stream: Events
    segment: str | None
    model: Model
    ids: tuple[str, ...]

    def scoped(self, word: str) -> str:
        return f"{self.segment}_{word}" if self.segment else word

    def through(self, model: Spec) -> "Flow":
        if not isinstance(model, Model):
            raise TypeError(f"The events of {self.model.name} cannot flow into a source.")
        return replace(self, model=model)

    def id_field(self) -> Field:
        return Field(self.stream.key, "TEXT", "key", length=len(self.ids[0]))

    def amount(self, formula: Formula) -> Output:
        return Output(Column(self.stream.amount, "REAL", required=True), formula, "US dollars")

    def next_model(
        self,
        suffix: str,
        purpose: str,
        *computed: Output,
        matches: tuple[Match, ...] = (),
        keeps: tuple[Condition, ...] = (),
    ) -> Model:
        """A model that carries these events on."""
        return Model(
            name=f"int_{self.scoped(self.stream.entity)}_{suffix}",
            purpose=purpose,
            grain=(self.stream.key,),
            inputs=(self.model.name,),
            outputs=carried(self.model.columns, *computed),
            matches=matches,
            keeps=keeps,
        )
