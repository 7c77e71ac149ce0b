"""A finished study, as a report for people."""
