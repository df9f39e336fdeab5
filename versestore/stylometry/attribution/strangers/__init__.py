"""Tells a candidate from a stranger, on the wording that an editor leaves alone."""
