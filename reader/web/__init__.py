"""The local web app and the one-file report."""
