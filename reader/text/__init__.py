"""English: tokens, tags, noun phrases and the keys of names."""
