"""The screens of a translation study."""
