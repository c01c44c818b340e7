"""Every kind of fault, and the mix of them that an episode has."""

from data_cleaning_env.tasks.reconcile.faults import feeds, mappings, records, slips
from data_cleaning_env.tasks.reconcile.faults.fault import Kind

_ALL = (*feeds.KINDS, *mappings.KINDS, *slips.KINDS, *records.KINDS)
KINDS: dict[str, Kind] = {kind.__name__: kind for kind in _ALL}

# An episode draws one kind from each of these.
MIX: tuple[tuple[str, ...], ...] = tuple(
    tuple(kind.__name__ for kind in group)
    for group in (
        feeds.KINDS,
        feeds.KINDS,
        mappings.KINDS,
        records.KINDS,
        slips.KINDS,
        slips.KINDS,
        _ALL,
    )
)
