"""An episode on a generated warehouse, which adds queries, histories and fixes."""

from collections.abc import Mapping

from dataops_core.engines.results import RowLimit, render_rows
from dataops_core.episode import Effect
from dataops_core.errors import InvalidAction
from dataops_core.schemas import Json
from dataops_core.task import Setup
from pipeline_debug_env.dag.pipeline import History, Incident, Repair
from pipeline_debug_env.dag.runner import Run, Snapshot
from pipeline_debug_env.grading import judge
from pipeline_debug_env.play import text
from pipeline_debug_env.play.episode import PipelineEpisode
from pipeline_debug_env.play.facts import SnapshotFacts, without_noise

SAMPLE_ROWS = 6
QUERY_LIMIT = RowLimit(rows=200, chars=50_000)


class Investigation(PipelineEpisode):
    def __init__(
        self,
        setup: Setup,
        incident: Incident,
        snapshot: Snapshot,
        histories: Mapping[str, History],
        repair: Repair | None = None,
    ) -> None:
        super().__init__(setup, incident, SnapshotFacts(incident.pipeline, snapshot, SAMPLE_ROWS))
        self.snapshot = snapshot
        self.repair = repair
        self._histories = histories

    def solution(self) -> list[Json]:
        if self.repair is None:
            return super().solution()
        sql = self.repair.right_sql
        return [{"action_type": "submit_fix", "node": self.incident.root, "sql": sql}]

    def _rules(self) -> str:
        rules = f"{text.RULES} {text.WAREHOUSE_RULES}"
        return rules if self.repair is None else f"{rules} {text.REPAIR_RULES}"

    def _apply(self, name: str, arguments: Json) -> Effect:
        if name == "run_query":
            return self._run_query(arguments["sql"])
        if name == "view_history":
            return self._view_history(self._known_node(arguments["node"]))
        if name == "submit_fix":
            return self._submit_fix(self._known_node(arguments["node"]), arguments["sql"])
        return super()._apply(name, arguments)

    def _run_query(self, sql: str) -> Effect:
        with Run(self.incident.pipeline, self.snapshot) as run:
            result = run.database.select(sql, judge.HIDDEN_TABLES, QUERY_LIMIT)
        message = f"Rows: {'more than ' if result.cut else ''}{len(result.rows)}."
        detail = render_rows(result.columns, list(map(without_noise, result.rows)), result.cut)
        return Effect(message, detail, fields={"query_result": result.as_json()})

    def _view_history(self, node: str) -> Effect:
        history = self._histories[node]
        past = {
            "node": node,
            "changes": [
                {"date": change.date, "message": change.message, "diff": change.diff}
                for change in history.changes
            ],
            "runs": [
                {
                    "date": run.date,
                    "status": run.status,
                    "row_count": run.row_count,
                    "means": dict(run.means),
                }
                for run in history.runs
            ],
        }
        return Effect(f"History of {node}.", text.history(past), fields={"history": past})

    def _submit_fix(self, node: str, sql: str) -> Effect:
        if self.incident.pipeline[node].sql is None:
            raise InvalidAction(f"{node} is a source, and has no SQL. Fix a node that has some.")
        fix = judge.Fix(node, sql)
        # Only the seen rows can make a fix invalid, so a refusal says nothing about the truth.
        with Run(self.incident.pipeline, self.snapshot) as run:
            fix.rows(run)
        solved = (
            self.repair is not None
            and node == self.incident.root
            and judge.repairs(self.incident, self.repair, fix)
        )
        verdict = "gives the right output" if solved else "did not repair the pipeline"
        return self._submit(node, solved, f"The fix of {node} {verdict}.")
