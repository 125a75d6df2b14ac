"""Stored runs: their files, loading them, and carrying on with them."""
