"""The ways in: REST, WebSocket, MCP and the pages."""
