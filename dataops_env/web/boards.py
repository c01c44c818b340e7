"""Which JavaScript module draws each family's episodes. Each exports a class `Board`."""

from pathlib import Path

from dataops_core.catalog import Catalog
from dataops_core.family import Family


def board_url(family: Family) -> str:
    """Relative to the page."""
    if isinstance(family.board, Path):
        return f"boards/{family.environment}.{family.name}.js"
    return f"ui/{family.board or 'generic'}.js"


def own_boards(catalog: Catalog) -> dict[str, Path]:
    """The modules that families bring with them, by their URLs."""
    families = (family for spec in catalog.specs.values() for family in spec.families)
    return {board_url(each): each.board for each in families if isinstance(each.board, Path)}
