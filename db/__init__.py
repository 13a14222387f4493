"""Schema, migrations and queries. The only SQL."""
