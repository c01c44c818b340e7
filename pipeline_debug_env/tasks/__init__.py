"""The task families of pipeline debugging, one folder each."""
