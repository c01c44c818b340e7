"""Every kind of fault, by its name. Each gives all the edits of its kind that a model allows."""

from pipeline_debug_env.tasks.dbt.faults import columns, rows, values

_FINDERS = (
    rows.outer_join_as_inner,
    rows.inner_join_as_outer,
    rows.join_condition_dropped,
    rows.wrong_join_key,
    rows.filter_dropped,
    rows.condition_negated,
    rows.boundary_off_by_one,
    rows.and_for_or,
    rows.value_left_out,
    rows.duplicates_mishandled,
    rows.wrong_grain,
    rows.group_column_dropped,
    rows.window_order_reversed,
    rows.partition_column_dropped,
    columns.wrong_column,
    columns.column_renamed,
    values.wrong_aggregate,
    values.null_default_dropped,
    values.coalesce_order,
    values.wrong_operator,
    values.sign_flipped,
    values.wrong_constant,
    values.wrong_literal,
    values.case_branch_dropped,
    values.wrong_period,
    values.precision_lost,
)
KINDS = {finder.__name__: finder for finder in _FINDERS}
# Any other edit that fails to build is only nonsense.
BREAK_THE_BUILD = frozenset({"group_column_dropped", "column_renamed"})
