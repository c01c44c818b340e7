"""The settings that `create_app` takes."""

from dataops_env.server.settings import Settings

__all__ = ["Settings"]
