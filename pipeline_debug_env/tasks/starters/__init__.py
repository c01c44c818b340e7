"""The three starter tasks: pipelines so small that every row of every node can be read."""
