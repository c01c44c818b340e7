"""Each environment under OpenEnv's own `create_app`, as factories for uvicorn."""

import sys

from tests.support.servers import Server, free_port


def running_stock_server(factory):
    port = free_port()
    target = f"{__name__}:{factory.__name__}"
    return Server([sys.executable, "-m", "uvicorn", "--factory", target, "--port", port], port)


def _stock(environment, action):
    from openenv.core.env_server import create_app

    return create_app(environment, action, environment.observation_type, max_concurrent_envs=1024)


def cleaning():
    from data_cleaning_env import DataCleaningAction, DataCleaningEnvironment

    return _stock(DataCleaningEnvironment, DataCleaningAction)


def pipeline():
    from pipeline_debug_env import PipelineDebugAction, PipelineDebugEnvironment

    return _stock(PipelineDebugEnvironment, PipelineDebugAction)
