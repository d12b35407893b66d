# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Rimless
size: 51□19-140
shape: oval
product_code: RL-10
up: +y
front: +z
lenses:
- lens
lens_style: clear
colourways:
  Silver:
    rim: silver
    side: silver
    tip: smoke
    trim: silver
    pad: silicone
  Gold:
    rim: gold
    side: gold
    tip: honey
    trim: gold
    pad: silicone
  Gunmetal:
    rim: gunmetal
    side: gunmetal
    tip: black
    trim: gunmetal
    pad: silicone
