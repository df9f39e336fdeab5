"""Finds each syllable's letters in its line, from the tokens and the syllables' sounds, whoever gave those."""
