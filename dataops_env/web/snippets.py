"""An episode as a program that plays it again."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from dataops_core.schemas import Json
from dataops_core.spec import ClientNames

_ANY_CLIENT = ClientNames("dataops_env.client", "DataopsEnv", "DataopsAction")
_KEY_VARIABLE = "DATAOPS_API_KEY"
_OWN_SERVER = "http://127.0.0.1:8000"


@dataclass(frozen=True)
class Replay:
    # None for an environment that has no typed client of its own.
    client: ClientNames | None
    reset: Json
    actions: Sequence[Json]
    address: str
    needs_key: bool = False
    # An upload is not offered over the API, so its episode is replayed on the visitor's server.
    serve_flags: Sequence[str] = ()

    def python(self) -> str:
        package, client, action = self.client or _ANY_CLIENT
        key = f", api_key=os.environ[{_KEY_VARIABLE!r}]" if self._sends_key else ""
        reset = ", ".join(f"{name}={value!r}" for name, value in self.reset.items())
        return self._program(
            *(["import os", ""] if key else []),
            f"from {package} import {action}, {client}",
            "",
            "actions = [",
            *(f"    {each!r}," for each in self.actions),
            "]",
            f"with {client}(base_url={self._address!r}{key}).sync() as env:",
            f"    result = env.reset({reset})",
            "    for action in actions:",
            f"        result = env.step({action}(**action))",
            "        print(result.reward, result.observation.last_action_result)",
        )

    def curl(self) -> str:
        key = f' -H "Authorization: Bearer ${_KEY_VARIABLE}"' if self._sends_key else ""
        return self._program(
            "cookies=$(mktemp)",
            # Through a pipe, because a statement can be longer than a command's argument may be.
            "post() {",
            f'  printf %s "$2" | curl -sS {shlex.quote(self._address)}"$1"{key} \\',
            """    -b "$cookies" -c "$cookies" -H 'Content-Type: application/json' -d @-""",
            "  echo",
            "}",
            f"post /reset {_quoted(self.reset)}",
            *(f"post /step {_quoted({'action': each})}" for each in self.actions),
        )

    @property
    def _address(self) -> str:
        return _OWN_SERVER if self.serve_flags else self.address

    @property
    def _sends_key(self) -> bool:
        return self.needs_key and not self.serve_flags

    def _program(self, *lines: str) -> str:
        first = f"# First, beside your files: dataops serve {shlex.join(self.serve_flags)}\n"
        return (first if self.serve_flags else "") + "\n".join(lines) + "\n"


def _quoted(body: Json) -> str:
    return shlex.quote(json.dumps(body))
