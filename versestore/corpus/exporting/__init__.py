"""Writes poems and their annotation to files for other programs."""
