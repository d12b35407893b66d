# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Classic sun
size: 51□20-145
shape: square
product_code: CS-05
up: +y
front: +z
lenses:
- lens
lens_style: green
colourways:
  Black:
    rim: black
    side: black
    trim: silver
  Tortoiseshell:
    rim: tortoiseshell
    side: tortoiseshell
    trim: gold
  Matte black:
    rim: matte black
    side: matte black
    trim: gunmetal
  White:
    rim: white
    side: white
    trim: silver
