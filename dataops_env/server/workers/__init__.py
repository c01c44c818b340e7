"""The processes that do heavy work, off the event loop."""
