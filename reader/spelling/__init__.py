"""The `spelling` source."""
