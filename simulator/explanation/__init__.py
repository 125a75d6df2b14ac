"""`explain`: what a strategy does at one decision, in a few lines that a person can follow."""
