"""Trace the heuristic agent (`task_1`) or a language model (`--model NAME`) on starter tasks."""

from dataops_env.cli.baselines import inference_app

if __name__ == "__main__":
    inference_app()
