"""What can be said of an ontology and its seeds before a run."""
