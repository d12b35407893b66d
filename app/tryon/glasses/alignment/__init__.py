"""Turns a scene in any axes and units into glasses, from its geometry alone.

The steps: drop scenery, find the mirror plane, front and up, find the lenses, sides and bridge, and
choose the units. A sidecar can overrule each of them.
"""
