"""A pack: one dbt project, with its rows and its verified faults, ready to play without dbt."""
