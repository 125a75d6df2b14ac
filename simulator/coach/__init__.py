"""The coach: one evaluator of choices, under `evaluate`, `advise`, `hint` and `review`."""
