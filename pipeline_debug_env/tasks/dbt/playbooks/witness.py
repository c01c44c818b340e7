"""An incident's witness: public actions whose results show each fault and rule out its rivals."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from dataops_core.engines.duckdb import engine
from dataops_core.engines.results import render_rows
from pipeline_debug_env.tasks.dbt.incident import Evidence, Fault, Incident
from pipeline_debug_env.tasks.dbt.play.limits import QUERY_LIMIT
from pipeline_debug_env.tasks.dbt.playbooks.business import NOTICES, Business, Event
from pipeline_debug_env.tasks.dbt.playbooks.faults import UnhandledChange, WrongRule
from pipeline_debug_env.tasks.dbt.playbooks.options import filled


@dataclass(frozen=True, eq=False)
class WitnessedIncident(Incident):
    business: Business = field(kw_only=True)

    def witness(self) -> list[Evidence]:
        return [evidence for fault in self.faults for evidence in self._evidence(fault)]

    def _evidence(self, fault: Fault) -> Iterator[Evidence]:
        others = [each for each in self.faults if each is not fault]
        yield Evidence(
            {"action_type": "inspect_node", "node": fault.model},
            shows=tuple(splice.text for splice in fault.splices),
            # To the end of the SQL, since a fault may only add a last line.
            rules_out=(f"SQL:\n{self.sql(fault.model, others)}\nColumns:",),
        )
        if isinstance(fault, WrongRule):
            rivals = self.business.rivals(fault.rule)
            yield Evidence(
                {"action_type": "read_doc", "doc": self.business.options.page_of(fault.rule)},
                shows=(self.business.in_force[fault.rule][1],),
                rules_out=tuple(words for policy in rivals for words in policy.words),
            )
        elif isinstance(fault, UnhandledChange):
            (event,) = (each for each in self.business.events if each.name == fault.change)
            yield from self._change_evidence(event)
        else:
            # The lines that the author wrote, which the faulty commit took out.
            sql = self.pack.sql[fault.model]
            written = [sql[start:end].strip().partition("\n")[0] for start, end, _ in fault.splices]
            yield Evidence(
                {"action_type": "view_history", "node": fault.model},
                shows=(f"{fault.model}: ", *written),
            )

    def _change_evidence(self, event: Event) -> Iterator[Evidence]:
        business, change = self.business, self.business.change(event)
        if notice := business.notices.get(event.name):
            yield Evidence({"action_type": "read_doc", "doc": NOTICES}, (notice,))
        if change.policy:
            page = business.options.page_with(change.policy)
            yield Evidence({"action_type": "read_doc", "doc": page}, (filled(change.policy, {}),))
        probe = filled(change.probe, event.parameters)
        fix = business.options.fixed(change, event.parameters)
        others = tuple(each for each in business.events if each is not event)
        # The rivals: nothing happened, or it happened in a way that needs another fix.
        rivals = [
            (*others, each)
            for each in business.possible_events(event.name)
            if business.options.fixed(change, each.parameters) != fix
        ]
        yield Evidence(
            {"action_type": "run_query", "sql": probe},
            shows=(_result(business, probe),),
            rules_out=tuple(_result(replace(business, events=x), probe) for x in (others, *rivals)),
        )


def _result(business: Business, sql: str) -> str:
    found = engine().select(business.healthy().healthy().query(sql), QUERY_LIMIT)
    # From the count to the last line's end, so that no other result has it as a part.
    return f" {len(found.rows)}.\n{render_rows(found.columns, found.rows, found.cut)}\n"
