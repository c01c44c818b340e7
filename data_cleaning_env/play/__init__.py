"""One play of a cleaning task: its actions, and what each of them answers."""
