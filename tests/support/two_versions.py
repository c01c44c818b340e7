"""A plug-in whose task has two versions, which differ in their answer and their options."""

from dataclasses import replace

from dataops_core.family import Family
from dataops_core.task import Options
from tests.support import broken_tasks as toy


class FirstOptions(Options):
    marks: list[str] | None = None


class Tripling(toy.Doubling):
    """The first version's solver, which doubles, earns nothing here."""

    def solution(self):
        return [{"action_type": "answer", "number": 3 * self.given}]

    def _outcome(self):
        return float(self.answer == 3 * self.given)


_SPEC = toy.spec_with(toy.Doubling)
FIRST = replace(_SPEC.tasks[0], options=FirstOptions)
_AGAIN = replace(FIRST.actions[0], description="Answer with three times the number.")
SECOND = replace(FIRST, version=2, start=Tripling, options=Options, actions=(_AGAIN,))


def spec_of(*tasks):
    family = Family(name="toy", environment=_SPEC.name, tasks=tasks, agents=_SPEC.agents)
    return replace(_SPEC, tasks=tasks, families=(family,))


SPEC = spec_of(FIRST, SECOND)
