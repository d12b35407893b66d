"""The `tryon` command: it parses, calls and prints."""
