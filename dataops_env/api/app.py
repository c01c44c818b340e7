"""The server as an ASGI app."""

from dataops_env.server.app import create_app

__all__ = ["create_app"]
