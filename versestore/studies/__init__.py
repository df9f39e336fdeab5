"""Analyses by name and settings, kept in TOML files and replayed."""
