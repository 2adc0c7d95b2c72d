"""A shallow reading of sentences: which two things each one links, and by which words."""
