"""`design`: the smallest change of rules that gives a table the game that it wants."""
