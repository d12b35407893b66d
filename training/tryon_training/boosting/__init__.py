"""Gentle AdaBoost cascades with hard-negative mining."""
