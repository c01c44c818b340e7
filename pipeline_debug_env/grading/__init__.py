"""What a named root cause or a fix earns."""
