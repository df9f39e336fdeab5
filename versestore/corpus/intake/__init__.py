"""Brings files into a store: finds them, has them read, and writes what is new or changed."""
