"""Markup wrappers: what to note about a page, wrapper induction and the graph walk."""
