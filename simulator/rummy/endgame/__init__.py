"""Exact search: a way out that wins, whatever is hidden."""
