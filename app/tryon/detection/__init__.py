"""Cascades that find a face, then its eyes."""
