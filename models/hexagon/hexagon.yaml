# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Hexagon
size: 51□20-145
shape: geometric
product_code: HX-11
up: +y
front: +z
lenses:
- lens
lens_style: clear
colourways:
  Rose gold:
    rim: rose gold
    side: rose gold
    tip: blonde tortoiseshell
    trim: rose gold
    pad: silicone
  Gold:
    rim: gold
    side: gold
    tip: tortoiseshell
    trim: gold
    pad: silicone
  Black:
    rim: black
    side: black
    tip: black
    trim: black
    pad: silicone
  Silver:
    rim: silver
    side: silver
    tip: black
    trim: silver
    pad: silicone
