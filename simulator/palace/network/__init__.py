"""What a network sees of Palace, and what it learns to play for."""
