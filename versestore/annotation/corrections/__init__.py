"""Corrections that people make: checking them, logging them, listing and undoing them."""
