"""Trains and evaluates the cascades and networks that Try-on runs."""
