"""Pipeline debugging: an agent finds the node that caused an incident."""
