"""Text patterns: what to note about a tagged sentence, and what to learn from the notes."""
