"""Episodes as an ordinary OpenEnv `Environment`."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, TypeVar

from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import Action, EnvironmentMetadata, Observation, State

from dataops_core import __version__
from dataops_core.actions import action_json
from dataops_core.catalog import Catalog
from dataops_core.episode import Episode, Step
from dataops_core.errors import UsageError
from dataops_core.registry import with_plugins
from dataops_core.spec import EnvironmentSpec
from dataops_core.task import Task
from dataops_core.task_listing import TaskListing

ActionT = TypeVar("ActionT", bound=Action)
ObservationT = TypeVar("ObservationT", bound=Observation)
StateT = TypeVar("StateT", bound=State)


class EpisodeEnvironment(Environment[ActionT, ObservationT, StateT], TaskListing):
    SUPPORTS_CONCURRENT_SESSIONS = True

    spec: ClassVar[EnvironmentSpec]
    observation_type: type[ObservationT]
    state_type: type[StateT]

    def __init__(
        self, task_id: str | None = None, *, tables: Iterable[Task] = (), **framework: Any
    ) -> None:
        """Plays in this process.

        Args:
            task_id: A task's id, or `ID@VERSION`. It is played when a reset names none.
            tables: Tasks made from your files, such as those of `table_task`.
            framework: OpenEnv's `transform` and `rubric`.
        """
        self._catalog = Catalog(with_plugins((self.spec,))[:1], tables)
        Environment.__init__(self, **framework)
        TaskListing.__init__(self, self._catalog)
        if task_id is not None:
            self._catalog.task(task_id)  # An unknown one is refused now, not at the first reset.
        self._task_id = task_id
        self._episode: Episode | None = None
        self._closed = False

    def reset(
        self, seed: int | None = None, episode_id: str | None = None, **kwargs: Any
    ) -> ObservationT:
        """Start an episode, and close the one before.

        Args:
            seed: Decides the episode. With none, a starter plays its worked example, and any other
                task draws one.
            episode_id: Echoed in the state.
            kwargs: `task_id`, `task_version`, `reward_mode`, `split`, `index` and the task's own
                options.
        """
        if kwargs.get("task_id") is None:
            kwargs["task_id"] = self._task_id
        episode = self._catalog.reset(seed=seed, episode_id=episode_id, **kwargs)
        self.close()
        self._episode, self._closed = episode, False
        return self._observation(episode.opening())

    def step(
        self, action: ActionT | Mapping[str, Any], timeout_s: float | None = None, **kwargs: Any
    ) -> ObservationT:
        """Play one action. A wrong one is answered with an observation that says why.

        Args:
            action: A typed action, or a dict with `action_type` and its arguments.
            timeout_s: Part of OpenEnv's signature, and not used.
            kwargs: Part of OpenEnv's signature, and not used.
        """
        if self._episode is None:
            raise UsageError("There is no episode yet. Reset first.")
        if self._closed and self._episode.needs_closing:
            raise UsageError("The episode was closed. Reset first.")
        return self._observation(self._episode.step(action_json(action)))

    @property
    def state(self) -> StateT:
        return self.state_type.model_validate(self._episode.state() if self._episode else {})

    def close(self) -> None:
        """Free what the episode holds. Its state can still be read, and a reset starts another."""
        if self._episode is not None and not self._closed:
            self._episode.close()
        self._closed = True

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(
            name=self.spec.name, description=self.spec.description, version=__version__
        )

    def _observation(self, step: Step) -> ObservationT:
        fields = {**step.observation, "reward": step.reward, "done": step.done}
        return self._apply_transform(self.observation_type.model_validate(fields))
