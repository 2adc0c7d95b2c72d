"""The `topic` source."""
