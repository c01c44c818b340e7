"""Lays out a healthy warehouse with an exact number of nodes.

Each stream has a feed from every segment, a union, a trunk of business rules and weekly totals.
The nodes beyond that frame go to feeds' quirks and to rules, some in feeds and some in the trunk.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from dataops_core.errors import UsageError
from pipeline_debug_env.tasks.warehouse.parts.builder import WEEK, Builder, Flow, Warehouse
from pipeline_debug_env.tasks.warehouse.parts.calendar import Calendar
from pipeline_debug_env.tasks.warehouse.parts.models import Model, carried
from pipeline_debug_env.tasks.warehouse.planning import feeds, reporting
from pipeline_debug_env.tasks.warehouse.planning.domain import Domain, Rule, Stream
from pipeline_debug_env.tasks.warehouse.planning.exports import Quirk, event_columns
from pipeline_debug_env.tasks.warehouse.planning.feeds import QUIRK_NODES
from pipeline_debug_env.tasks.warehouse.planning.rules import recognition

FEWEST_NODES, MOST_NODES = 8, 400
# With more spare nodes than this for each feed, the trunk leaves the feeds one more rule.
_ROOMY_FEED = 5
# A trunk can always take these two: a model for its filter, and a second step for its totals.
_CLOSING_NODES = 2
_TRUNK_RULES = 3
# Up to this size every node can be read, and naming the wrong segment would half name the cause.
READABLE_NODES = 26
_NODES_OF_A_PLAIN_FEED = 2
# By layer, the share of models whose declared columns are enforced, and so can crash.
_ENFORCED = {"int": 0.15, "fct": 0.85}
# Far more than a built-in domain needs. A plug-in's may be too small for any layout.
_MAX_LAYOUTS = 10_000


def plan(domain: Domain, nodes: int, rng: Random) -> Warehouse:
    """A layout can miss the count, when the rules that are left do not fit: then try another."""
    for _ in range(_MAX_LAYOUTS):
        warehouse = _Layout(domain, nodes, rng).build()
        if len(warehouse.specs) == nodes:
            return warehouse
    raise UsageError(f"This domain gives no warehouse of {nodes} nodes. It needs more rules.")


def _dimensions(domain: Domain, nodes: int, rng: Random) -> tuple[int, int]:
    """How many streams and segments. Few segments keep a wrong one from naming the cause."""
    if nodes < 13:
        return 1, 1 if rng.random() < (0.6 if nodes < 10 else 0.25) else 2
    if nodes < 20:
        return 1, 2
    if nodes < 45:
        return (3 if nodes >= 28 and rng.random() < 0.4 else 2), (2 if nodes < 36 else 3)
    streams = len(domain.streams) if nodes > 120 else rng.randint(3, len(domain.streams))
    segments = nodes // (streams * rng.choice((5, 6)))
    return streams, max(2, min(segments, len(domain.segments)))


class _Layout:
    def __init__(self, domain: Domain, nodes: int, rng: Random) -> None:
        streams, segments = _dimensions(domain, nodes, rng)
        income, *others = domain.streams
        self.streams = [income, *rng.sample(others, streams - 1)]
        if streams == 1:
            self.streams = [rng.choice(domain.streams)]
        chosen = tuple(sorted(rng.sample(tuple(domain.segments), segments)))
        self.builder = Builder(domain, chosen, Calendar.draw(rng), rng)
        frame = (
            streams * (_NODES_OF_A_PLAIN_FEED * segments + (segments > 1) + 1) + (streams > 1) + 1
        )
        self.spare = nodes - frame

    def build(self) -> Warehouse:
        builder, streams = self.builder, self.streams
        chained = len(streams) > 2 and self._spend(1, chance=0.5)
        weeklies = [
            (stream, self._stream(stream, keep=self.spare * later // (later + 1)))
            for later, stream in zip(reversed(range(len(streams))), streams, strict=True)
        ]
        top, figure = weeklies[0][1], streams[0].figure
        if len(streams) > 1:
            marts = reporting.marts(builder, weeklies, chained)
            builder.add([*marts])
            top, figure = marts[-1], builder.domain.headline
        builder.add([reporting.report(builder, top, streams[0], figure)])
        for name, spec in builder.specs.items():
            if isinstance(spec, Model) and builder.chance(_ENFORCED.get(name.partition("_")[0], 0)):
                builder.specs[name] = replace(spec, enforced=True)
        by_week_only = len(builder.specs) <= READABLE_NODES and builder.chance(0.6)
        grain = (WEEK,) if by_week_only else (builder.domain.segment, WEEK)
        return Warehouse(builder.specs, builder.calendar, figure, grain)

    def _spend(self, nodes: int, chance: float, keep: int = 0) -> bool:
        spent = self.spare - nodes >= keep and self.builder.chance(chance)
        self.spare -= nodes * spent
        return spent

    def _stream(self, stream: Stream, keep: int) -> Model:
        """Adds a stream's nodes, leaving `keep` spare ones, and gives its weekly totals."""
        builder, rng = self.builder, self.builder.rng
        # A rule applies in the trunk or in feeds, so that no event meets it twice.
        rules = rng.sample(stream.rules, len(stream.rules))
        share = self.spare - keep
        cut = _TRUNK_RULES - (share > _ROOMY_FEED * len(builder.segments))
        central, local = rules[:cut], rules[cut:]
        for_trunk = min(rng.randint(share // 5, share * 2 // 3), cut + _CLOSING_NODES)
        flows = []
        for place, segment in enumerate(builder.segments):
            unclaimed = max(self.spare - keep - for_trunk, 0)
            room = self._portion(unclaimed, len(builder.segments) - place)
            flows.append(self._feed(stream, segment, local, self.spare - room))
        flow = self._apply(central, self._union(flows), keep + rng.randint(0, 1))
        recognised = self._spend(1, 0.5 if self.spare - keep == 1 else 1, keep)
        keeps = recognition(builder, stream)
        if recognised:
            purpose = f"The {stream.words} that the books recognise."
            flow, keeps = flow.through(flow.next_model("recognised", purpose, keeps=keeps)), ()
            builder.add([flow.model])
        if flow.segment is None and len(flow.model.inputs) == 1:
            del builder.specs[flow.model.name]
            flow = flow.through(reporting.as_fact(flow))
            builder.add([flow.model])
        totals = reporting.totals(builder, flow, keeps, in_two_steps=self._spend(1, 1, keep))
        builder.add([*totals])
        return totals[-1]

    def _portion(self, nodes: int, claimants: int) -> int:
        """The next claimant's part of these nodes: uneven, so that some feeds are elaborate."""
        even = (nodes + self.builder.rng.randrange(claimants)) // claimants
        return (
            nodes if claimants == 1 else min(max(even + self.builder.rng.randint(-1, 2), 0), nodes)
        )

    def _feed(self, stream: Stream, segment: str, rules: list[Rule], keep: int) -> Flow:
        builder = self.builder
        before = len(builder.specs)
        quirks: set[Quirk] = set()
        room = self.spare - keep
        for quirk in builder.rng.sample(tuple(QUIRK_NODES), len(QUIRK_NODES)):
            # Rules alone could not fill a lot of room.
            likely = room > max(len(rules), 3) or builder.chance(0.4)
            if QUIRK_NODES[quirk] <= room and likely:
                quirks.add(quirk)
                room -= QUIRK_NODES[quirk]
        specs, flow = feeds.feed(builder, stream, segment, quirks)
        builder.add(specs)
        self.spare -= len(builder.specs) - before - _NODES_OF_A_PLAIN_FEED
        return self._apply(rules, flow, keep)

    def _apply(self, rules: Sequence[Rule], flow: Flow, keep: int) -> Flow:
        """Applies those of the rules that fit, in a random order."""
        builder = self.builder
        for rule in builder.rng.sample(rules, len(rules)):
            if self.spare <= keep:
                break
            nodes = rule.nodes(builder, flow)
            if self._spend(len(builder.missing(nodes)), 1, keep):
                builder.add(nodes)
                flow = flow.through(nodes[-1])
        return flow

    def _union(self, flows: list[Flow]) -> Flow:
        if len(flows) == 1:
            return flows[0]
        builder, stream = self.builder, flows[0].stream
        key, segment, *rest = event_columns(builder, stream)
        union = Model(
            name=f"int_{stream.entity}_unioned",
            purpose=f"The {stream.words} of every {builder.domain.segment}.",
            grain=(stream.key,),
            inputs=tuple(flow.model.name for flow in flows),
            outputs=carried((key, segment, *builder.rng.sample(rest, len(rest)))),
        )
        builder.add([union])
        return Flow(stream, None, union, tuple(key for flow in flows for key in flow.ids))
