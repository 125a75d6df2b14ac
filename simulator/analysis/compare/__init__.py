"""Is A better than B, and by how much?"""
