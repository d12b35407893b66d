# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Aviator
size: 58□14-140
shape: aviator
product_code: AV-07
up: +y
front: +z
lenses:
- lens
lens_style: gradient
colourways:
  Gold:
    rim: gold
    side: gold
    tip: tortoiseshell
    trim: gold
    pad: silicone
  Silver:
    rim: silver
    side: silver
    tip: crystal
    trim: silver
    pad: silicone
  Gunmetal:
    rim: gunmetal
    side: gunmetal
    tip: black
    trim: gunmetal
    pad: silicone
  Black:
    rim: black
    side: black
    tip: black
    trim: black
    pad: silicone
sizes:
  55□14-135: aviator-55.wrl
