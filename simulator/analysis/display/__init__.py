"""Shows findings as text, as pictures and as pages."""
