"""Policy gradient on the `train` split, measured on the `test` split."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

from data_cleaning_env.spec import SPEC
from data_cleaning_env.tasks.starters.tasks import STARTER_TASKS
from dataops_core import seeding
from dataops_core.agent import Agent, play
from dataops_core.audit.sample import played_outcome
from dataops_core.catalog import Catalog
from dataops_core.episode import Episode
from dataops_core.errors import UsageError, listed, shown
from dataops_core.versions import split_version
from dataops_env.learning.policy import Decision, Policy, PolicyAgent

TASK_IDS = tuple(task.id for task in STARTER_TASKS)
HELD_OUT_EPISODES = 20
BATCH_EPISODES = 10
_LEARNING_RATE = 4.0

_CATALOG = Catalog([SPEC])


@dataclass(frozen=True)
class Learner:
    """One training run. It keeps no state: a policy goes in and a better one comes out.

    Args:
        task_id: A cleaning starter's id, or `ID@VERSION`.
        seed: Decides the episodes and the policy's draws.
        shuffled: A control: each batch's rewards are dealt out among its actions at random.
    """

    task_id: str
    seed: int = 0
    shuffled: bool = False

    def __post_init__(self) -> None:
        if split_version(self.task_id)[0] not in TASK_IDS:
            raise UsageError(f"Cannot train on {shown(self.task_id)}. Valid: {listed(TASK_IDS)}.")
        _CATALOG.task(self.task_id)

    def train(self, policy: Policy, batches: int) -> Policy:
        """The policy after some more batches of episodes.

        Args:
            policy: Where to start. `Policy()` is untrained.
            batches: How many.
        """
        for _ in range(batches):
            policy = self._batch(policy)
        return policy

    def evaluate(self, policy: Policy) -> float:
        """The mean outcome on episodes that training never sees.

        Args:
            policy: The one that plays.
        """
        rng = seeding.stream("evaluation", self.seed)
        return self._held_out(lambda episode: PolicyAgent(policy, rng))

    def reference(self, agent: str) -> float:
        """A built-in agent's mean outcome on those same episodes.

        Args:
            agent: Its name, such as `heuristic`.
        """
        return self._held_out(lambda episode: _CATALOG.agent(agent, episode.setup))

    def _batch(self, policy: Policy) -> Policy:
        rng = seeding.stream("training", self.seed, policy.episodes)
        choices: list[Decision] = []
        rewards: list[float] = []
        for _ in range(BATCH_EPISODES):
            episode = self._reset("train", rng.getrandbits(32), "shaped")
            agent = PolicyAgent(policy, rng)
            rewards += [step.reward or 0.0 for _, step in play(episode, agent)]
            choices += agent.choices
        if self.shuffled:
            rng.shuffle(rewards)
        # A shaped reward is the worth of that action alone, so later ones are not added to it.
        pairs = zip(choices, rewards, strict=True)
        lessons = [(choice, _LEARNING_RATE * reward) for choice, reward in pairs if reward]
        return policy.updated(lessons, BATCH_EPISODES)

    def _held_out(self, agent_for: Callable[[Episode], Agent]) -> float:
        episodes = (self._reset("test", index, "outcome") for index in range(HELD_OUT_EPISODES))
        return fmean(played_outcome(episode, agent_for(episode)) for episode in episodes)

    def _reset(self, split: str, index: int, reward_mode: str) -> Episode:
        return _CATALOG.reset(
            task_id=self.task_id, split=split, index=index, reward_mode=reward_mode
        )
