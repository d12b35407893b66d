# Written by `tryon glasses make`, which replaces it. Edit the design instead.
version: 1
name: Panto
size: 48□21-145
shape: round
product_code: PA-02
up: +y
front: +z
lenses:
- lens
lens_style: clear
colourways:
  Tortoiseshell:
    rim: tortoiseshell
    side: tortoiseshell
    trim: gold
  Black:
    rim: black
    side: black
    trim: silver
  Crystal:
    rim: crystal
    side: crystal
    trim: silver
  Honey:
    rim: honey
    side: honey
    trim: gold
  Olive:
    rim: olive
    side: olive
    trim: silver
sizes:
  45□21-140: panto-45.obj
