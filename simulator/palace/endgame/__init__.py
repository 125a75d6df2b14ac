"""Exact search: what can be forced, whatever is hidden."""
