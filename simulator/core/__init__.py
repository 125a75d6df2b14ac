"""What every game stands on: kernels, records, random streams, rules and policies."""
