"""Cameras, photos and videos."""
