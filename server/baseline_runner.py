"""`python -m server.baseline_runner`: the heuristic agent's scores on the starter tasks."""

from dataops_env.cli.baselines import scores_app

if __name__ == "__main__":
    scores_app()
