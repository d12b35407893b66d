# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Child's
size: 44□16-125
shape: rectangle
product_code: CH-13
up: +y
front: +z
lenses:
- lens
lens_style: clear
colourways:
  Sky blue:
    rim: sky blue
    side: navy
    trim: silver
  Red:
    rim: red
    side: white
    trim: silver
  Rose:
    rim: rose
    side: burgundy
    trim: silver
