"""The corpus, read once into tables of counts."""
