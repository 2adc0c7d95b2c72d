"""Builds a corpus for an ontology from a search service."""
