"""OpenEnv's Task API: each split as a numbered list, whose items are arguments for `reset`."""

from dataops_core.catalog import Catalog
from dataops_core.errors import UsageError, listed, shown
from dataops_core.schemas import Json
from dataops_core.task import SPLITS

# The API wants a length. `reset` takes any index, in every split.
SPLIT_SIZES = {"train": 10_000, "test": 1_000, "transfer": 1_000}


class TaskListing:
    """Item i is index i of one task; the tasks that offer the split take turns."""

    def __init__(self, catalog: Catalog) -> None:
        offering: dict[str, list[str]] = {
            split: [task.id for task in catalog.tasks if split in task.splits] for split in SPLITS
        }
        self._task_ids = {split: ids for split, ids in offering.items() if ids}

    def list_splits(self) -> list[Json]:
        return [
            {"name": split, "type": "train" if split == "train" else "test"}
            for split in self._task_ids
        ]

    def num_tasks(self, split: str) -> int:
        if split not in self._task_ids:
            raise UsageError(f"Unknown split: {shown(split)}. Valid: {listed(self._task_ids)}.")
        return SPLIT_SIZES[split]

    def get_task(self, split: str, index: int) -> Json:
        size = self.num_tasks(split)
        if not 0 <= index < size:
            raise IndexError(f"index must be from 0 to {size - 1}, not {shown(index)}.")
        ids = self._task_ids[split]
        task_id = ids[index % len(ids)]
        return {"task_id": task_id, "split": split, "index": index, "reward_mode": "outcome"}

    def get_task_range(
        self, split: str, start: int | None = None, stop: int | None = None
    ) -> list[Json]:
        return [self.get_task(split, index) for index in range(self.num_tasks(split))[start:stop]]

    def list_tasks(self, split: str) -> list[Json]:
        return self.get_task_range(split)
