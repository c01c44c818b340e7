"""The built-in agents. They get observations and nothing else."""
