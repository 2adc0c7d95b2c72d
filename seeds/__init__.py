"""Starter ontologies, one YAML file each. `macroreader init` copies them."""
