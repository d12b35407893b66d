# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Thick square
size: 50□22-145
shape: square
product_code: TS-04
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
  Blonde tortoiseshell:
    rim: blonde tortoiseshell
    side: blonde tortoiseshell
    trim: gold
  Crystal:
    rim: crystal
    side: crystal
    trim: silver
  Olive:
    rim: olive
    side: olive
    trim: gold
