name: Rectangle
shape: rectangle
size: 53□17-140
sizes: [56□17-145]
product_code: RE-03
lens: {outline: rectangle, height: 35}
rim: {style: acetate, width: 2.9, brow: 4}
bridge: {style: saddle, height: 0.8, thickness: 5.5}
end_pieces: {height: 0.92, reach: 7, blend: 9, rivets: bar}
sides: {width: 7.5}
colourways:
  Black: black
  Tortoiseshell: tortoiseshell
  Navy: navy
  Smoke: smoke
  Burgundy: {rim: burgundy, trim: gold}
