"""The screens of an identification study."""
