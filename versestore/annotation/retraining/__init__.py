"""Training a tagger on the user's own annotation."""
