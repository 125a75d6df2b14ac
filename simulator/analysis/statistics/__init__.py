"""The mathematics of intervals. It knows nothing of games."""
