"""The server: routes, sessions and limits."""
