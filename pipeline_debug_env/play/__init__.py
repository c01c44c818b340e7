"""One play of a pipeline task: its actions, and what each of them answers."""
