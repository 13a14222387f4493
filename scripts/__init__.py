"""Scripts that rebuild files kept in the repository."""
