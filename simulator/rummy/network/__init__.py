"""What a network sees of 500 Rummy, and what it learns to play for."""
