# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Half-rim
size: 54□18-145
shape: rectangle
product_code: HR-09
up: +y
front: +z
lenses:
- lens
lens_style: clear
colourways:
  Gunmetal:
    rim: gunmetal
    side: gunmetal
    tip: black
    trim: gunmetal
    pad: silicone
  Matte black:
    rim: matte black
    side: matte black
    tip: black
    trim: matte black
    pad: silicone
  Bronze:
    rim: bronze
    side: bronze
    tip: tortoiseshell
    trim: bronze
    pad: silicone
  Navy:
    rim: navy
    side: silver
    tip: navy
    trim: silver
    pad: silicone
