"""Scoring a result against a gold list of the user's."""
