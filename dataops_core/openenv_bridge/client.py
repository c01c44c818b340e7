"""OpenEnv's client, with typed results and a connection that keeps its episode."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self, TypeVar

from openenv.core.client_types import StepResult
from openenv.core.env_client import EnvClient
from openenv.core.env_server.types import Action, Observation, State
from openenv.core.sync_client import SyncEnvClient
from pydantic import TypeAdapter

from dataops_core import seeding
from dataops_core.actions import action_json
from dataops_core.connection import Connection
from dataops_core.registry import with_plugins
from dataops_core.schemas import Json
from dataops_core.spec import EnvironmentSpec

ActionT = TypeVar("ActionT", bound=Action)
ObservationT = TypeVar("ObservationT", bound=Observation)
StateT = TypeVar("StateT", bound=State)


class EpisodeClient(EnvClient[ActionT | Mapping[str, Any], ObservationT, StateT]):
    """It replaces the transport's hooks, not `reset` and `step`, which `.sync()` goes around."""

    specs: ClassVar[tuple[EnvironmentSpec, ...]]
    observations: TypeAdapter[ObservationT]
    states: TypeAdapter[StateT]

    def __init__(
        self,
        base_url: str | None = None,
        connect_timeout_s: float = 10.0,
        message_timeout_s: float = 300.0,
        *,
        api_key: str | None = None,
        reconnect_timeout_s: float = 60.0,
        websocket_ping_timeout_s: float | None = None,
        headers: Mapping[str, str] | None = None,
        **framework: Any,
    ) -> None:
        """Connects at the first request, or on entering it as a context manager.

        Args:
            base_url: The server's bare address, as in `http://localhost:8000`.
            connect_timeout_s: Seconds to wait for a connection to open.
            message_timeout_s: Seconds to wait for each answer.
            api_key: Sent as a bearer token.
            reconnect_timeout_s: Seconds for which to try to reconnect and rebuild the episode.
            websocket_ping_timeout_s: Seconds to wait for the answer to a ping. None waits for ever.
            headers: Further HTTP headers for the connection.
            framework: Any other argument of OpenEnv's `EnvClient`.
        """
        bearer = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        super().__init__(
            base_url,
            connect_timeout_s,
            message_timeout_s,
            websocket_ping_timeout_s=websocket_ping_timeout_s,
            headers={**(headers or {}), **bearer},
            **framework,
        )
        self._reconnect_timeout = reconnect_timeout_s
        self._connection: Connection | None = None

    def sync(self) -> SyncEnvClient[ActionT | Mapping[str, Any], ObservationT, StateT]:
        return super().sync()

    async def __aenter__(self) -> Self:
        await super().__aenter__()
        return self

    async def _connect_async(self) -> Self:
        await self._connected()
        return self

    async def _connected(self) -> Connection:
        if self._connection is None:
            self._start_provider_if_needed()
            connection = Connection(
                str(self.base_url),
                environment=self.specs[0].name if len(self.specs) == 1 else None,
                headers=self._headers,
                message_timeout_s=self._message_timeout,
                reconnect_timeout_s=self._reconnect_timeout,
                open_timeout=self._connect_timeout,
                max_size=self._max_message_size,
                ping_interval=self._websocket_ping_interval_s,
                ping_timeout=self._websocket_ping_timeout_s,
            )
            try:
                await connection.connect()
            except ConnectionError:
                self._stop_provider_best_effort()
                raise
            self._connection = connection
        return self._connection

    async def _disconnect_async(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            await connection.close()

    async def _send_and_receive(self, message: Json) -> Json:
        kind, data = message["type"], message.get("data")
        if kind == "reset":
            data = self._repeatable(message["data"])
        return {"data": await (await self._connected()).request(kind, data)}

    def _repeatable(self, reset: Json) -> Json:
        """Draw here the seed that the server would draw and keep secret: a replay needs it."""
        if reset.get("seed") is not None or reset.get("index") is not None:
            return reset
        specs = with_plugins(self.specs)
        starters = [task.id for spec in specs for task in spec.tasks if task.starter]
        name = reset.get("task_id")
        # A bad version is the server's to refuse.
        task_id = name.partition("@")[0] if isinstance(name, str) else name
        if reset.get("split") is None and task_id in (None, *starters):
            return reset
        return {**reset, "seed": seeding.fresh_seed()}

    def _step_payload(self, action: ActionT | Mapping[str, Any]) -> Json:
        return action_json(action)

    def _parse_result(self, payload: Json) -> StepResult[ObservationT]:
        reward, done = payload["reward"], payload["done"]
        fields = {**payload["observation"], "reward": reward, "done": done}
        return StepResult(self.observations.validate_python(fields), reward, done)

    def _parse_state(self, payload: Json) -> StateT:
        return self.states.validate_python(payload)
