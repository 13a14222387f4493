"""Interactive translation: constraints, search and the simulated user."""
