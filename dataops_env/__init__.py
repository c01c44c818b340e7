"""The product around both environments: server, playground, evaluation and commands."""
