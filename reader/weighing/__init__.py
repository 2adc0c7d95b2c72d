"""The default learner: every pattern, wrapper, label and spelling counts by how precise it proves."""
