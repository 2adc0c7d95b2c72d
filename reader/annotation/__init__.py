"""A run's micro-reader put to work: on a corpus, on some texts, or in a spaCy pipeline."""
