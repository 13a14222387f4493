"""The screens of a best-worst study."""
