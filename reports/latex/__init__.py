"""Tables, figures and a whole report as LaTeX that fits its page, in any script."""
