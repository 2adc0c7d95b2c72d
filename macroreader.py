"""Macroreader: learn a knowledge base from a pile of pages, an ontology and a few seeds."""
