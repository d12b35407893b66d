"""Draws glasses onto frames with OpenGL."""
