"""How sources write names and figures, and how single rows go wrong."""
