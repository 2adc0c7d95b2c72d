"""Predicates, their constraints and loaders, and the vocabulary that every source shares."""
