"""Machine code, its cache, and the identity of a policy. Only this folder imports Numba."""
