"""OpenEnv's Task API: each split as a numbered list, whose items are arguments for `reset`."""

from dataops_core.catalog import Catalog
from dataops_core.errors import UsageError, listed, shown
from dataops_core.family import Family
from dataops_core.schemas import Json
from dataops_core.task import SPLITS

# The API wants a length, and these are a block's. `reset` takes any index, in every split.
SPLIT_SIZES: dict[str, int] = {"train": 10_000, "test": 1_000, "transfer": 1_000}


class TaskListing:
    """A split is blocks of items, in each of which some tasks take turns.

    The first release's tasks share the first block, and each later family has one of its own, so
    a new family moves no released index. Item i is index i of its task.
    """

    def __init__(self, catalog: Catalog) -> None:
        self._blocks: dict[str, list[list[str]]] = {
            split: blocks for split in SPLITS if (blocks := _blocks(catalog, split))
        }

    def list_splits(self) -> list[Json]:
        return [
            {"name": split, "type": "train" if split == "train" else "test"}
            for split in self._blocks
        ]

    def num_tasks(self, split: str) -> int:
        """How many items a split has.

        Args:
            split: `train`, `test` or `transfer`.
        """
        if split not in self._blocks:
            raise UsageError(f"Unknown split: {shown(split)}. Valid: {listed(self._blocks)}.")
        return SPLIT_SIZES[split] * len(self._blocks[split])

    def get_task(self, split: str, index: int) -> Json:
        """One item: arguments for `reset`.

        Args:
            split: `train`, `test` or `transfer`.
            index: From 0, and below `num_tasks`.
        """
        size = self.num_tasks(split)
        if not 0 <= index < size:
            raise IndexError(f"index must be from 0 to {size - 1}, not {shown(index)}.")
        ids = self._blocks[split][index // SPLIT_SIZES[split]]
        task_id = ids[index % len(ids)]
        return {"task_id": task_id, "split": split, "index": index, "reward_mode": "outcome"}

    def get_task_range(
        self, split: str, start: int | None = None, stop: int | None = None
    ) -> list[Json]:
        """A slice of the items.

        Args:
            split: `train`, `test` or `transfer`.
            start: The first index. By default 0.
            stop: The index after the last. By default the end.
        """
        return [self.get_task(split, index) for index in range(self.num_tasks(split))[start:stop]]

    def list_tasks(self, split: str) -> list[Json]:
        """Every item.

        Args:
            split: `train`, `test` or `transfer`.
        """
        return self.get_task_range(split)


def _blocks(catalog: Catalog, split: str) -> list[list[str]]:
    blocks: dict[Family | None, list[str]] = {}
    for task in catalog.tasks:
        if split in task.splits:
            family = catalog.family_of(task)
            blocks.setdefault(None if family.first_release else family, []).append(task.id)
    return list(blocks.values())
