"""`dataops audit`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from dataops_env.cli import options as flags
from dataops_env.cli.errors import FAILED
from dataops_env.cli.output import print_table, with_progress
from dataops_env.file_tasks import FileFlags

if TYPE_CHECKING:
    from dataops_core.catalog import Catalog
    from dataops_core.task import Setup


@flags.with_file_flags
def audit(
    task: flags.TaskOption = None,
    episodes: flags.EpisodesOption = 20,
    seed: flags.SeedOption = 0,
    split: flags.SplitOption = None,
    option: flags.ResetOption = None,
    *,
    files: FileFlags,
) -> None:
    """Check the tasks themselves: those named, your files', or all. Exits with 1 on a failure."""
    from dataops_env.evaluation.audit.checks import checks_of
    from dataops_env.evaluation.run.plan import ALL_TASKS, plan_trials, seed_range
    from dataops_env.evaluation.run.player import Player

    player = Player("oracle", tables=files.tasks())
    names = task or [each.id for each in player.tables] or [ALL_TASKS]
    catalog = player.catalog
    setups: dict[str, list[Setup]] = {}
    seeds = seed_range(seed, episodes)
    for trial in plan_trials(player, names, seeds, split=split, options=option or ()):
        setups.setdefault(trial.task_id, []).append(catalog.prepare(trial.reset_arguments()))
    total = sum(len(checks_of(catalog.family_of(catalog.task(each)))) for each in setups)
    rows = list(with_progress(_rows(catalog, setups), "Checking", total))
    print_table(rows)
    verdicts = [row["Result"] for row in rows]
    print(f"\n{verdicts.count('FAIL')} of {len(rows)} checks failed.")
    if "unclear" in verdicts:
        print("An unclear mean misses its target, but its interval does not. Raise --episodes.")
    if "FAIL" in verdicts:
        raise typer.Exit(FAILED)


def _rows(catalog: "Catalog", setups: dict[str, list["Setup"]]) -> Iterator[dict[str, str]]:
    from dataops_core.audit.sample import Sample
    from dataops_env.evaluation.audit.checks import checks_of, run_check

    for task_id, each in setups.items():
        sample = Sample(catalog, each)
        for name in checks_of(sample.family):
            found = run_check(name, sample)
            yield {"Task": task_id, "Check": name, "Result": found.verdict, "Detail": found.detail}
