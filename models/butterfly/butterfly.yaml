# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Butterfly
size: 54□18-140
shape: cat-eye
product_code: BF-14
up: +y
front: +z
lenses:
- lens
lens_style: brown gradient
colourways:
  Tortoiseshell:
    rim: tortoiseshell
    side: gold
    tip: tortoiseshell
    trim: gold
  Black:
    rim: black
    side: gold
    tip: black
    trim: gold
  Honey:
    rim: honey
    side: gold
    tip: honey
    trim: gold
  Ivory:
    rim: white
    side: gold
    tip: tortoiseshell
    trim: gold
