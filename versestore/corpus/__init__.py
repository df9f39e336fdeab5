"""Files in and out, and the metadata and reprints of poems."""
