"""Histories: real past runs, and harmless edits that look like the harmful ones."""

from functools import cache
from itertools import pairwise

from pipeline_debug_env.tasks.warehouse.incidents.histories import histories
from tests.pipeline_debug_env.tasks.warehouse.scenarios import recipe, scenario, tonight


@cache
def sample():
    staged = [scenario(seed=seed) for seed in range(24)]
    return [(each, histories(recipe(seed=seed), each)) for seed, each in enumerate(staged)]


def jumps(history):
    """Whether the row count or a mean changed by half or more from one night to the next."""
    figures = [{"": run.row_count or 0, **run.means} for run in history.runs]
    return any(
        not 2 / 3 < (now[name] or 1) / (then[name] or 1) < 3 / 2
        for now, then in pairwise(figures)
        for name in now.keys() & then.keys()
    )


def test_the_newest_run_is_the_incident_and_both_lists_run_backwards():
    for staged, past in sample()[:8]:
        with tonight(staged) as run:
            for name, history in past.items():
                rows = run.row_count(name) if run.built(name) else None
                assert history.runs[0].row_count == rows
                assert ("retry" in history.runs[0].status) == (name in staged.retries)
                for entries in (history.runs, history.changes):
                    dates = [entry.date for entry in entries]
                    assert dates == sorted(dates, reverse=True)
                    assert dates[0] <= history.runs[0].date


def test_an_edit_ends_in_todays_sql():
    diffs = [
        (change.diff, staged.incident.pipeline[name].sql)
        for staged, past in sample()
        for name, history in past.items()
        for change in history.changes
        if change.diff
    ]
    assert len(diffs) > 5 * len(sample())
    for diff, sql in diffs:
        assert all(line[2:] in sql for line in diff.splitlines() if line.startswith("+"))


def test_some_faults_are_recent_some_older_than_the_runs_and_some_never_logged():
    ages = set()
    for staged, past in sample():
        history = past[staged.root.node]
        if staged.incident.pipeline[staged.root.node].sql:
            edits = [change.date for change in history.changes if change.diff]
            ages.add(edits[0] > history.runs[-1].date if edits else None)
    assert ages == {True, False, None}


def test_figures_also_jump_in_nodes_that_no_fault_reaches():
    legitimate = 0
    for staged, past in sample():
        faulty = [each.node for each in (staged.root, *staged.harmless)]
        reached = staged.incident.pipeline.downstream(*faulty)
        legitimate += any(jumps(history) for name, history in past.items() if name not in reached)
    assert legitimate > len(sample()) * 0.7
