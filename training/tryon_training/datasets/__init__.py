"""Labelled photos, backgrounds and their augmentation."""
