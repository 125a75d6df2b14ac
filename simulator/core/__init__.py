"""What every game stands on: notation, kernels, rule keys, and what a game must supply."""
