"""Turns games into answers: estimates with intervals, tables, pictures and pages."""
