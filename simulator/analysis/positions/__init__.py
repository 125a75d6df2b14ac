"""Positions in bulk, and what each of their choices is worth."""
