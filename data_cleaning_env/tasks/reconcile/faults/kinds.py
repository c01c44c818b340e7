"""Every kind of fault, and the mix of them that an episode has."""

from data_cleaning_env.tasks.reconcile.faults import conflicts, feeds, mappings, records, slips
from data_cleaning_env.tasks.reconcile.faults.fault import Kind

# A row that disagrees with a reference table must often be right in what it repeats.
_MAPPINGS = (*mappings.KINDS, conflicts.miskeyed_reference)
# These take the most thought, so that every episode has one more of them.
_SUBTLE = (
    mappings.wrong_majority,
    records.conflicting_duplicates,
    records.partial_duplicates,
    records.superseded_version,
    records.lost_rows,
    records.lost_load,
)
_GROUPS = (feeds.SILENT, feeds.OTHERS, _MAPPINGS, records.KINDS, conflicts.KINDS, slips.KINDS)
KINDS: dict[str, Kind] = {kind.__name__: kind for group in _GROUPS for kind in group}

# An episode draws one kind from each of these.
MIX: tuple[tuple[str, ...], ...] = tuple(
    tuple(kind.__name__ for kind in group) for group in (*_GROUPS, _SUBTLE)
)
