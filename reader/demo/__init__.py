"""A small generated web about real things, for trying the product and for testing it."""
