import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pipeline_debug_env.playing import CATALOG, step

NODES = ("A_source", "B_clean", "C_filter", "D_trans", "E_enrich", "F_merge", "output")
EXPLORING = ("inspect_node", "move_to_parent", "check_schema")


@pytest.fixture
def episode():
    """Its root is D_trans."""
    return CATALOG.reset(task_id="task_2")


def test_an_episode_starts_at_the_output(episode):
    seen = episode.opening().observation
    assert (seen["current_node"], seen["node_type"]) == ("output", "output")
    assert seen["visited_nodes"] == ["output"]
    assert seen["graph"]["F_merge"] == ["D_trans", "E_enrich"]
    assert seen["error_log"] in seen["text"]


def test_classic_rewards_for_exploring(episode):
    for action_type, node, reward in [
        ("inspect_node", "output", -0.1),
        ("check_schema", "output", 0.1),
        ("check_schema", "output", -0.1),
        ("move_to_parent", "F_merge", 0.2),
        ("move_to_parent", "A_source", -0.2),
        ("check_schema", "A_source", 0.2),
        ("check_schema", "A_source", -0.1),
        ("inspect_node", "A_source", -0.1),
        ("inspect_node", "B_clean", 0.2),
        ("move_to_parent", "A_source", -0.1),
        ("check_schema", "B_clean", 0.1),
    ]:
        assert step(episode, action_type, node).reward == reward, (action_type, node)


@pytest.mark.parametrize(
    ("node", "distance", "reward", "score"),
    [
        ("D_trans", 0, 1.0, 1.0),
        ("B_clean", 1, 0.5, 0.5),
        ("F_merge", 1, 0.5, 0.5),
        ("E_enrich", 2, 0.25, 0.0),
        ("C_filter", 3, -0.5, 0.0),
    ],
)
def test_a_submission_is_paid_by_its_distance(episode, node, distance, reward, score):
    answer = step(episode, "submit_root_cause", node)
    grade = answer.observation["grade"]
    assert (answer.done, answer.reward) == (True, reward)
    assert (grade["distance"], grade["score"], grade["outcome"]) == (distance, score, not distance)
    assert grade["path"] == ["D_trans", "F_merge", "output"]


def test_outcome_mode_pays_only_the_exact_node():
    for node, reward in (("D_trans", 1), ("B_clean", 0)):
        episode = CATALOG.reset(task_id="task_2", reward_mode="outcome")
        assert step(episode, "inspect_node", node).reward == 0
        assert step(episode, "submit_root_cause", node).reward == reward


def test_running_out_of_actions_on_the_root_earns_nothing(episode):
    for _ in range(20):
        seen = step(episode, "inspect_node", "D_trans").observation
    assert seen["truncated"]
    assert [seen["grade"][key] for key in ("score", "outcome", "distance")] == [0, 0, None]


@pytest.mark.parametrize(
    ("action", "advice"),
    [
        (("inspect_node", "nowhere"), "A_source, B_clean"),
        (("submit_root_cause", "nowhere"), "A_source, B_clean"),
        (("move_to_parent", "A_source"), "Its parents: F_merge"),
        (("check_schema",), "node is missing"),
        (("run_query", None, "SELECT 1"), "inspect_node(node)"),
    ],
)
def test_an_invalid_action_changes_nothing(episode, action, advice):
    answer = step(episode, *action)
    assert (answer.reward, answer.done) == (-0.2, False)
    assert advice in answer.observation["text"]
    assert answer.observation["visited_nodes"] == ["output"]


def test_the_text_holds_what_the_fields_do(episode):
    seen = step(episode, "inspect_node", "B_clean").observation
    assert seen["node_description"] in seen["text"]
    assert seen["sql"] in seen["text"]
    assert all(f'"{amount}"' in seen["text"] for _, _, amount in seen["sample"]["rows"])


def test_check_schema_counts_the_nulls():
    seen = step(CATALOG.reset(task_id="task_1"), "check_schema", "A_source").observation
    salary = next(each for each in seen["schema_info"]["actual"] if each["name"] == "salary")
    assert salary["nulls"] == 2
    assert "salary INTEGER: 2 null" in seen["text"]


def test_an_observation_shares_nothing_with_its_episode(episode):
    first = step(episode, "inspect_node", "F_merge").observation
    kept = str(first["sample"]), list(first["parents"]), list(first["children"])
    for changed in (first["sample"]["rows"], first["parents"], first["children"]):
        changed.clear()
    again = step(episode, "inspect_node", "F_merge").observation
    assert (str(again["sample"]), again["parents"], again["children"]) == kept


@settings(max_examples=100)
@given(st.lists(st.tuples(st.sampled_from(EXPLORING), st.sampled_from(NODES)), max_size=25))
def test_no_credit_is_paid_twice(actions):
    episode = CATALOG.reset(task_id="task_2")
    paid = [(node, step(episode, action_type, node).reward) for action_type, node in actions]
    credits = [credit for credit in paid if credit[1] > 0]
    assert len(credits) == len(set(credits))
    assert ("output", 0.2) not in credits
