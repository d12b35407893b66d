# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Sport wrap
size: 60□16-130
shape: wrap
product_code: SW-12
up: +y
front: +z
lenses:
- lens
lens_style: blue mirror
colourways:
  Matte black:
    rim: matte black
    side: matte black
    trim: gunmetal
  White:
    rim: white
    side: navy
    trim: silver
  Red:
    rim: red
    side: matte black
    trim: silver
