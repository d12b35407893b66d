"""The `tryon-train` command: it parses, calls and prints."""
