"""Whether episodes replay exactly and keep to their schemas."""

import json
import os
import pickle
import subprocess
import sys
from contextlib import closing

from pydantic import BaseModel, ValidationError

from dataops_core.audit.finding import Finding
from dataops_core.audit.sample import Sample, run_script
from dataops_core.schemas import Json
from dataops_core.sharing import afresh
from dataops_env.evaluation.audit import digests


def determinism(sample: Sample) -> Finding:
    """Another process, whose strings hash differently, gives the same bytes."""
    plays = sample.plays
    # The other process shares, so an episode that changes what it shares is found too.
    with afresh():
        here = digests.digests(sample.task, plays)
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    child = subprocess.run(
        [sys.executable, "-m", digests.__name__],
        input=pickle.dumps((sample.task, plays)),
        env={**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        check=False,
    )
    if child.returncode:
        last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return Finding("FAIL", f"it does not run in another process: {last_words}")
    for (setup, _), ours, theirs in zip(plays, here, json.loads(child.stdout), strict=True):
        if ours != theirs:
            return Finding("FAIL", f"seed {setup.seed} differs in another process")
    return Finding("pass", "the same bytes under another PYTHONHASHSEED")


def snapshots(sample: Sample) -> Finding:
    """An episode that is pickled before each step, as a server does it, goes on unchanged."""
    for setup, script in sample.plays:
        with closing(sample.catalog.start(setup)) as live:
            snapshot = pickle.dumps(live)
            for number, action in enumerate(script, 1):
                with closing(pickle.loads(snapshot)) as stored:
                    if (live.step(action), live.state()) != (stored.step(action), stored.state()):
                        return Finding("FAIL", f"seed {setup.seed} differs at step {number}")
                    snapshot = pickle.dumps(stored)
    return Finding("pass", "a pickled episode goes on the same")


def schemas(sample: Sample) -> Finding:
    """Observations and states are plain JSON, with the declared fields and no others."""
    for setup, script in sample.plays:
        episode = sample.catalog.start(setup)
        for step in run_script(episode, script):
            problem = _mismatch(step.observation, sample.spec.observation_model)
            if problem := problem or _mismatch(episode.state(), sample.spec.state_model):
                return Finding("FAIL", f"on seed {setup.seed}, {problem}")
    return Finding("pass", "observations and states match")


def _mismatch(value: Json, model: type[BaseModel]) -> str | None:
    if undeclared := value.keys() - model.model_fields.keys():
        return f"{min(undeclared)} is not in the schema"
    try:
        sent = json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
        model.model_validate_json(sent, strict=True)
    except ValidationError as error:
        return f"{'.'.join(map(str, error.errors()[0]['loc']))} does not match the schema"
    except (TypeError, ValueError) as error:
        return f"a value is not JSON ({error})"
    return None if json.loads(sent) == value else "a value changes on its way through JSON"
