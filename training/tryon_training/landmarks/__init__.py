"""Teacher labels, the landmark networks and their export."""
