"""How evidence is weighed: feature precision, weak labels, drift and the fitted model. Knows no source."""
