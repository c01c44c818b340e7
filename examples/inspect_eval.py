"""Both environments in Inspect. Needs the `inspect` extra.

inspect eval examples/inspect_eval.py --model openai/NAME
"""

from inspect_ai import Task, task

from dataops_env.trainers.inspect import data_cleaning, pipeline_debug


@task
def cleaning(episodes: int = 20) -> Task:
    return data_cleaning("clean_small", episodes)


@task
def debugging(episodes: int = 20) -> Task:
    return pipeline_debug("pipeline_small", episodes)
