"""A trained cascade as data, and the files that hold one.

- `model`: `Cascade` and its parts. `files`: opens and saves any kind. `shipped`: caches ours.
- `opencv_xml` and `histogram_file`: the two formats.
"""
