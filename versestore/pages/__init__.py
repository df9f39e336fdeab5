"""What every HTML page shares: its frame, styles and table behaviour, and plain words for codes."""
