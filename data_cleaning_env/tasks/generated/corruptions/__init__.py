"""The corruptions. Each module holds one, as `CORRUPTION`."""
