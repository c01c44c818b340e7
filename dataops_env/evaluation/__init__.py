"""Playing agents against tasks: the runner, its log, reports, and checks on the tasks."""
