import pytest

from data_cleaning_env.records.instance import CellError, Instance
from data_cleaning_env.spec import SPEC
from tests.support.cleaning import CATALOG, STARTERS, episode_of, played

FORMATS = {"date_format", "phone_format", "email_case"}


@pytest.mark.parametrize("task_id", STARTERS)
def test_it_fixes_every_format_and_nothing_else(task_id):
    for seed in range(30):
        episode = CATALOG.reset(task_id=task_id, seed=seed)
        played(SPEC.agents["heuristic"](), episode)
        assert episode.grade["precision"] == 1
        for kind, tally in episode.grade["by_kind"].items():
            assert tally["fixed"] == (tally["errors"] if kind in FORMATS else 0)


def test_it_pages_and_leaves_an_ambiguous_date_alone():
    rows = [["03/04/2020"]] * 150 + [["13/04/2020"]]
    episode = episode_of(Instance(("day",), rows, {(150, 0): CellError("2020-04-13", "date")}, ""))
    played(SPEC.agents["heuristic"](), episode)
    assert episode.grade["outcome"] == 1
