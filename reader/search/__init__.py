"""Asks search services, and fetches pages, as a good client does."""
