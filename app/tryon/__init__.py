"""Try-on: an offline virtual mirror for glasses."""
