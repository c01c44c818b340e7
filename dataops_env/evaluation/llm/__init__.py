"""A language model as an agent: its chat, its endpoint and its replies."""
