"""`dataops audit`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from dataops_core.versions import task_labels
from dataops_env.cli import options as flags
from dataops_env.cli.errors import FAILED
from dataops_env.cli.output import print_table, with_progress
from dataops_env.file_tasks import FileFlags

if TYPE_CHECKING:
    from dataops_core.audit.sample import Sample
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
    from dataops_core.audit.sample import Sample
    from dataops_env.evaluation.audit.checks import checks_of
    from dataops_env.evaluation.run.plan import ALL_TASKS, plan_trials, seed_range
    from dataops_env.evaluation.run.player import Player

    player = Player("oracle", tables=files.tasks())
    names = task or [each.id for each in player.tables] or [ALL_TASKS]
    catalog = player.catalog
    setups: dict[tuple[str, int], list[Setup]] = {}
    seeds = seed_range(seed, episodes)
    for trial in plan_trials(player, names, seeds, split=split, options=option or ()):
        setup = catalog.prepare(trial.reset_arguments())
        setups.setdefault((trial.task_id, trial.task_version), []).append(setup)
    samples = [Sample(catalog, each) for each in setups.values()]
    total = sum(len(checks_of(sample)) for sample in samples)
    rows = list(with_progress(_rows(samples), "Checking", total))
    print_table(rows)
    verdicts = [row["Result"] for row in rows]
    print(f"\n{verdicts.count('FAIL')} of {len(rows)} checks failed.")
    if known := verdicts.count("known"):
        print(f"Known weaknesses, where a shortcut pays within its stated ceiling: {known}.")
    if "unclear" in verdicts:
        print("An unclear mean misses its target, but its interval does not. Raise --episodes.")
    if "FAIL" in verdicts:
        raise typer.Exit(FAILED)


def _rows(samples: list["Sample"]) -> Iterator[dict[str, str]]:
    from dataops_env.evaluation.audit.checks import checks_of, run_check

    labels = task_labels((each.task.id, each.task.version) for each in samples)
    # Popped, so that only one task's episodes are held at a time.
    while samples:
        sample = samples.pop(0)
        label = labels[sample.task.id, sample.task.version]
        for name in checks_of(sample):
            found = run_check(name, sample)
            yield {"Task": label, "Check": name, "Result": found.verdict, "Detail": found.detail}
