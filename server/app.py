"""For `uvicorn server.app:app`. Settings come from the DATAOPS_* variables."""

from dataops_env.server.app import create_app

app = create_app()
