"""Business domains. Each module exports one as `DOMAIN`."""
