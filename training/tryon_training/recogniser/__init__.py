"""Trains the face model that recognises wearers, and measures it on wearers and strangers."""
