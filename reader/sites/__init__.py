"""Site wrappers: the pages of one template, read as records."""
