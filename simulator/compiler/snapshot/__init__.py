"""A read-only copy of a policy and of all that it reaches, with a hash of it."""
