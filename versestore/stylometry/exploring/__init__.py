"""Pictures of how texts differ: trees, a map, and distinctive words."""
