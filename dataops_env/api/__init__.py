"""The server's public imports. The code is in `dataops_env.server`."""
