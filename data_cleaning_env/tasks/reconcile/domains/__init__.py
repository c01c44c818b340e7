"""The open data sets as fact tables with their rules. A seed draws a part of each."""
