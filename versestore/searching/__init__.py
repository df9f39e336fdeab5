"""Finds words and phrases: concordances, parallel passages, and the phrases that a text shares with one author."""
