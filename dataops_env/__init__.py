"""The product around the environments: server, playground, evaluation and commands."""
