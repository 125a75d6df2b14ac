"""Plays many games: matches, cut into chunks, played by workers, added up."""
