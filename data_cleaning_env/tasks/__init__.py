"""The task families of data cleaning, one folder each."""
