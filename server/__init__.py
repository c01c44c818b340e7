"""Entry points at the paths that OpenEnv's tools expect."""
