"""One script per screen. Shared widgets, browser components and HTTP routes are in the subfolders."""
