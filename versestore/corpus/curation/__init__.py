"""Keeps a corpus tidy: reprints, spellings of authors, metadata and removal."""
