# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Cat-eye
size: 52□17-140
shape: cat-eye
product_code: CE-06
up: +y
front: +z
lenses:
- lens
lens_style: clear
colourways:
  Burgundy:
    rim: burgundy
    side: burgundy
    trim: gold
  Black:
    rim: black
    side: black
    trim: gold
  Tortoiseshell:
    rim: tortoiseshell
    side: tortoiseshell
    trim: gold
  Rose:
    rim: rose
    side: rose
    trim: rose gold
  Red:
    rim: red
    side: red
    trim: silver
