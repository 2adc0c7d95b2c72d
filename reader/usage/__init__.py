"""Word vectors made from the corpus, and the source that compares names by them."""
