"""The statistics of attribution. Everything here sees matrices, never the store."""
