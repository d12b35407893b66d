# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Rectangle
size: 53□17-140
shape: rectangle
product_code: RE-03
up: +y
front: +z
lenses:
- lens
lens_style: clear
colourways:
  Black:
    rim: black
    side: black
    trim: silver
  Tortoiseshell:
    rim: tortoiseshell
    side: tortoiseshell
    trim: silver
  Navy:
    rim: navy
    side: navy
    trim: silver
  Smoke:
    rim: smoke
    side: smoke
    trim: silver
  Burgundy:
    rim: burgundy
    side: burgundy
    trim: gold
sizes:
  56□17-145: rectangle-56.wrl
