# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Navigator
size: 55□17-145
shape: aviator
product_code: NV-15
up: +y
front: +z
lenses:
- lens
lens_style: brown
colourways:
  Bronze:
    rim: bronze
    side: bronze
    tip: tortoiseshell
    trim: bronze
    pad: silicone
  Gold:
    rim: gold
    side: gold
    tip: tortoiseshell
    trim: gold
    pad: silicone
  Gunmetal:
    rim: gunmetal
    side: gunmetal
    tip: black
    trim: gunmetal
    pad: silicone
  Silver:
    rim: silver
    side: silver
    tip: black
    trim: silver
    pad: silicone
