# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Round wire
size: 47□21-145
shape: round
product_code: RW-01
up: +y
front: +z
lenses:
- lens
lens_style: clear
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
    tip: black
    trim: silver
    pad: silicone
  Gunmetal:
    rim: gunmetal
    side: gunmetal
    tip: black
    trim: gunmetal
    pad: silicone
  Rose gold:
    rim: rose gold
    side: rose gold
    tip: rose
    trim: rose gold
    pad: silicone
  Black and gold:
    rim: black
    side: gold
    tip: black
    trim: gold
    pad: silicone
sizes:
  50□21-145: round-wire-50.wrl
