"""Runs taggers over a store."""
