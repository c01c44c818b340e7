"""Runs a starter's pipeline with one fault, and makes an episode of that run."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from dataops_core.task import Setup
from pipeline_debug_env.dag.pipeline import DataTest, Incident, Node, Pipeline, Table
from pipeline_debug_env.dag.runner import Run
from pipeline_debug_env.play.episode import PipelineEpisode
from pipeline_debug_env.play.facts import node_facts
from pipeline_debug_env.tasks.starters.faults import StarterFault
from pipeline_debug_env.tasks.starters.models import SOURCE, StarterModel

_SAMPLE_ROWS = 20
_MAX_DRAWS = 100


@dataclass(frozen=True)
class Starter:
    models: tuple[StarterModel, ...]
    draw_rows: Callable[[Random], Table]
    # The output's column that is reconciled.
    figure: str
    # The first is that of the worked example.
    faults: tuple[StarterFault, ...]
    # By node, tests of limits that the business has outgrown. The first is the worked example's.
    decoys: Mapping[str, DataTest] | None = None

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline(model.node() for model in self.models)

    def start(self, setup: Setup) -> PipelineEpisode:
        return self.start_with(self._draw_fault(setup), setup)

    def start_with(self, fault: StarterFault, setup: Setup) -> PipelineEpisode:
        # Only the rows are drawn again until the fault shows, so no root is favoured.
        rng = setup.rng("rows")
        for _ in range(_MAX_DRAWS):
            rows = self.draw_rows(rng)
            with Run(self.pipeline, {SOURCE: rows}) as run:
                expected = self._figures(run)
                decoys = self._decoys(run, setup)
                if fault.corrupt:
                    run.apply(sources={SOURCE: fault.corrupt(rows, rng)})
                if fault.node:
                    run.apply(nodes=[fault.node])
                errors = self._errors(run, expected)
                if errors:
                    return self._episode(setup, run, fault, errors, decoys)
        raise RuntimeError(f"{fault.fault_type} in {fault.root} never reached the output")

    def _draw_fault(self, setup: Setup) -> StarterFault:
        if setup.seed is None:
            return self.faults[0]
        rng = setup.rng("fault")
        root = rng.choice(self.models[:-1]).name
        return rng.choice([fault for fault in self.faults if fault.root == root])

    def _decoys(self, healthy: Run, setup: Setup) -> list[tuple[str, DataTest]]:
        """Tests that fail even without the fault, in the order to try them."""
        decoys = list((self.decoys or {}).items())
        if setup.seed is not None:
            setup.rng("decoy").shuffle(decoys)
        return [(name, test) for name, test in decoys if healthy.failures(test)]

    def _figures(self, run: Run) -> tuple[int, float]:
        output = run.table(self.pipeline.output)
        at = output.columns.index(self.figure)
        return len(output.rows), math.fsum(float(row[at] or 0) for row in output.rows)

    def _errors(self, run: Run, expected: tuple[int, float]) -> list[str]:
        output = self.pipeline.output
        if run.errors:
            crashes = [f"ERROR in model `{name}`: {error}" for name, error in run.errors.items()]
            return [*crashes, f"`{output}` was not built."]
        (rows, total), (expected_rows, expected_total) = self._figures(run), expected
        errors = []
        if rows != expected_rows:
            errors.append(f"Row count check failed: `{output}` has {rows}, not {expected_rows}.")
        if f"{total:.2f}" != f"{expected_total:.2f}":
            errors.append(
                f"Reconciliation failed: `{output}.{self.figure}` adds up to {total:.2f}, "
                f"and the ledger has {expected_total:.2f}."
            )
        return errors

    def _episode(
        self,
        setup: Setup,
        run: Run,
        fault: StarterFault,
        errors: list[str],
        decoys: list[tuple[str, DataTest]],
    ) -> PipelineEpisode:
        pipeline = run.pipeline
        failing = next(((name, test) for name, test in decoys if run.failures(test)), None)
        if failing:
            pipeline = pipeline.replacing(_with_test(pipeline[failing[0]], failing[1]))
        failed_tests = [
            f"ERROR in test {test.name} of `{node.name}`: failing rows: {failures}."
            for node in pipeline
            for test in node.tests
            if (failures := run.failures(test))
        ]
        incident = Incident(
            pipeline=pipeline,
            error_log="\n".join(errors + failed_tests),
            root=fault.root,
            fault_type=fault.fault_type,
            explanation=f"{fault.root} {fault.explanation}.",
        )
        facts = {node.name: node_facts(run, node, _SAMPLE_ROWS) for node in pipeline}
        return PipelineEpisode(setup, incident, facts)


def _with_test(node: Node, test: DataTest) -> Node:
    return replace(node, tests=(*node.tests, test))
