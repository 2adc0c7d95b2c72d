"""Proposes categories and relations from an index, for a new ontology or for that of a run."""
