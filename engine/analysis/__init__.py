"""Data frames in, tables and figures out."""
