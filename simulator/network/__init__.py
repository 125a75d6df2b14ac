"""The small network that `master` plays by, in whole numbers. `learning` trains it."""
