"""Each kind of fault: what it does to its node's rows, and the evidence that pins it there."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

import pytest

from pipeline_debug_env.dag.runner import Run
from pipeline_debug_env.tasks.warehouse import tasks
from pipeline_debug_env.tasks.warehouse.incidents.discovery import all_faults
from pipeline_debug_env.tasks.warehouse.incidents.scenario import healthy_pipeline
from tests.pipeline_debug_env.tasks.warehouse.scenarios import breaches_seen, tonight, with_fault

SEEDS = range(2)


@dataclass
class Effect:
    """The root's rows, as dictionaries, without the fault and with it."""

    grain: tuple
    before: list
    after: list

    def keys(self, rows):
        return Counter(tuple(row[name] for name in self.grain) for row in rows)

    @property
    def lost(self):
        return set(self.keys(self.before)) - set(self.keys(self.after))

    @property
    def only_loses_rows(self):
        return self.keys(self.after) < self.keys(self.before)

    @property
    def only_gains_keys(self):
        return set(self.keys(self.after)) > set(self.keys(self.before))

    @property
    def repeats_keys(self):
        return max(self.keys(self.before).values()) == 1 < max(self.keys(self.after).values())

    @property
    def changes(self):
        """Each cell that differs, as column, old value and new value."""
        return [
            (name, old[name], new[name])
            for old, new in zip(self.before, self.after, strict=True)
            for name in old
            if old[name] != new[name]
        ]

    def every_change(self, test):
        return bool(self.changes) and all(test(old, new) for _, old, new in self.changes)

    def changes_only(self, *endings):
        return bool(self.changes) and all(name.endswith(endings) for name, _, _ in self.changes)

    @property
    def crosses_two_columns(self):
        _, old, new = zip(*self.changes, strict=True)
        return len({name for name, _, _ in self.changes}) == 2 and Counter(old) == Counter(new)


def near(value):
    return pytest.approx(value, rel=1e-6)


def days_apart(old, new):
    return abs((date.fromisoformat(old) - date.fromisoformat(new)).days)


def is_number(old, new):
    return isinstance(old, int | float) and isinstance(new, int | float)


def lost_one_day(effect):
    column = next(name for name in ("_loaded_on", "rate_date") if name in effect.before[0])
    days = [{row[column] for row in rows} for rows in (effect.before, effect.after)]
    return effect.only_loses_rows and days[1] < days[0]


def shares_a_first_place(effect):
    if len(effect.before) != len(effect.after):
        return effect.repeats_keys
    return effect.changes_only("_number") and effect.every_change(lambda old, new: new < old)


def loses_rows_or_sums_less(effect):
    """A filter's fault loses rows, which in an aggregate shows as smaller counts."""
    counts = [name for name in effect.before[0] if name.endswith("_count")]
    if not counts:
        return effect.only_loses_rows
    before, after = (sum(row[counts[0]] for row in rows) for rows in (effect.before, effect.after))
    return after < before


def moves_boundary_rows(effect):
    if len(effect.before) != len(effect.after):
        return effect.only_loses_rows or effect.only_gains_keys
    changed = sum(old != new for old, new in zip(effect.before, effect.after, strict=True))
    return 0 < changed < len(effect.before) or "week" in effect.grain


EFFECTS = {
    "duplicate_load": lambda e: e.repeats_keys and all(row in e.before for row in e.after),
    "missing_partition": lost_one_day,
    "truncated_load": lambda e: e.only_loses_rows and e.after == e.before[: len(e.after)],
    "renamed_column": lambda e: len(set(e.before[0]) ^ set(e.after[0])) == 2,
    "reordered_columns": lambda e: e.crosses_two_columns,
    "leading_zeros_lost": lambda e: e.every_change(lambda old, new: new.zfill(6) == old),
    "decimal_comma": lambda e: e.every_change(lambda old, new: new[-3] == ","),
    "new_enum_value": lambda e: (
        len({new for _, _, new in e.changes}) == 1
        and e.changes[0][2] not in {row[e.changes[0][0]] for row in e.before}
    ),
    "stale_dimension": lambda e: (
        e.only_loses_rows and all(row["_synced_on"] < e.before[0]["_synced_on"] for row in e.after)
    ),
    "future_timestamps": lambda e: e.every_change(lambda old, new: new > old),
    "type_change": lambda e: e.every_change(lambda old, new: type(new) is str is not type(old)),
    "required_nulls": lambda e: e.every_change(lambda old, new: new is None),
    "unit_change": lambda e: e.every_change(lambda old, new: new == near(old * 100)),
    "padded_keys": lambda e: e.every_change(lambda old, new: new.rstrip() == old),
    "join_fan_out": lambda e: e.repeats_keys,
    "left_join_as_inner": lambda e: e.only_loses_rows,
    "null_in_not_in": lambda e: e.before and not e.after,
    "cents_for_dollars": lambda e: e.every_change(
        lambda old, new: new in (near(old * 100), near(old / 100))
    ),
    "time_zone_shift": lambda e: e.every_change(lambda old, new: days_apart(old, new) == 1),
    "union_column_order": lambda e: e.crosses_two_columns,
    "integer_division": lambda e: e.every_change(is_number),
    "late_rows_skipped": loses_rows_or_sums_less,
    "wrong_grain": lambda e: e.repeats_keys and not e.lost,
    "window_ties": shares_a_first_place,
    "soft_deletes_kept": lambda e: e.only_gains_keys,
    "coalesce_order": lambda e: e.changes_only("_amount"),
    "decimal_parsing": lambda e: e.changes_only("_amount"),
    "boundary_off_by_one": moves_boundary_rows,
    "status_left_out": loses_rows_or_sums_less,
    "outdated_constant": lambda e: e.every_change(is_number),
    "wrong_aggregate": lambda e: e.every_change(lambda old, new: new < old),
    "wrong_version_kept": lambda e: {"revision", "version"} & {name for name, _, _ in e.changes},
    "inverted_rate": lambda e: e.changes_only("_amount") and len(e.changes) == len(e.before),
    "sign_flipped": lambda e: e.every_change(is_number),
    "swapped_codes": lambda e: (
        e.changes_only("status")
        and {old for _, old, _ in e.changes} == {new for _, _, new in e.changes}
    ),
}


def effect_of(staged):
    root, pipeline = staged.root.node, staged.incident.pipeline

    def rows(run):
        table = run.table(root)
        return [dict(zip(table.columns, row, strict=True)) for row in table.rows]

    with Run(healthy_pipeline(staged.warehouse), staged.sources) as run:
        before = rows(run)
    with tonight(staged) as run:
        if not run.built(root):
            # Its own declared columns refused the rows, so its SQL is run without them.
            run.query(f"create table {root} as {pipeline[root].sql}")
        return Effect(staged.warehouse.specs[root].grain, before, rows(run))


def test_every_pinned_fault_has_its_effect_stated():
    pinned = (
        *tasks.SOURCE_FAULTS,
        *tasks.TRANSFORM_FAULTS,
        *tasks.HELD_OUT_SOURCE_FAULTS,
        *tasks.HELD_OUT_TRANSFORM_FAULTS,
    )
    assert sorted(pinned) == sorted(EFFECTS)


@pytest.mark.parametrize("kind", EFFECTS)
def test_the_effect_on_rows(kind):
    for seed in SEEDS:
        assert EFFECTS[kind](effect_of(with_fault(kind, seed)))


@pytest.mark.parametrize("kind", all_faults())
def test_the_root_alone_breaks_its_contract_while_its_inputs_keep_theirs(kind):
    for seed in SEEDS:
        staged = with_fault(kind, seed)
        pipeline = staged.incident.pipeline
        with tonight(staged) as run:
            broken = {*breaches_seen(run), *run.errors}
        first = [name for name in broken if not broken & set(upstream_of(pipeline, name))]
        assert first == [staged.incident.root]
        assert staged.incident.fault_type == kind


def upstream_of(pipeline, name):
    for parent in pipeline[name].parents:
        yield parent
        yield from upstream_of(pipeline, parent)


def test_a_crash_can_be_far_from_its_cause():
    staged = [
        with_fault(kind, seed) for kind in ("duplicate_load", "required_nulls") for seed in SEEDS
    ]
    distances = [
        each.incident.pipeline.distance(each.root.node, crashed)
        for each in staged
        for crashed in each.symptom.crashes
    ]
    assert max(distances) >= 3
