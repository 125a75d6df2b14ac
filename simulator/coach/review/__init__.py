"""`review`: what each decision of a game cost, and how a player does over many games."""
