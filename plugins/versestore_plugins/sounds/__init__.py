"""Reading the `sounds` layer, for the taggers that build on it."""
