"""Samples, feature families and their matrices."""
