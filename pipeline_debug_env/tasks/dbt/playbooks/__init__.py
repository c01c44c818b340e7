"""Incidents on a project that has a playbook: a seed draws its data, its rules and its faults."""
