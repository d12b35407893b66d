# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Browline
size: 50□21-145
shape: browline
product_code: BL-08
up: +y
front: +z
lenses:
- lens
lens_style: clear
colourways:
  Black and gold:
    rim: gold
    brow: black
    side: black
    trim: gold
    pad: silicone
  Tortoiseshell and gold:
    rim: gold
    brow: tortoiseshell
    side: tortoiseshell
    trim: gold
    pad: silicone
  Navy and silver:
    rim: silver
    brow: navy
    side: navy
    trim: silver
    pad: silicone
  Smoke and gunmetal:
    rim: gunmetal
    brow: smoke
    side: smoke
    trim: gunmetal
    pad: silicone
