"""Policies and strategies: defining, naming, checking and seating them."""
