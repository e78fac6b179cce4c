"""Counts in; intervals, contrasts between groups and the error allowance out."""
