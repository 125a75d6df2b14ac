"""What one seat knows and may do, as ordinary Python values."""
