"""Whole jobs, such as importing, scoring and sharing. Only these join the store to an analysis."""
