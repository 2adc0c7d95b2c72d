"""The micro-reader: trained from a run, it marks the names and the relations in one document at a time."""
