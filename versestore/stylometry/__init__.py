"""Samples, features, attribution and the published experiments."""
