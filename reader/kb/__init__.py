"""The knowledge base of a run: its store, its views and its exports."""
