"""Glasses as data: loading, alignment, building, the catalogue and seating."""
