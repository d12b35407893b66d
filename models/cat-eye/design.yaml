name: Cat-eye
shape: cat-eye
size: 52□17-140
product_code: CE-06
lens: {outline: cat-eye}
rim: {style: acetate, width: 3, brow: 5}
bridge: {style: saddle, height: 0.7, thickness: 5}
end_pieces: {height: 1.02, reach: 8, blend: 45, rivets: oval}
sides: {width: 6}
colourways:
  Burgundy: {rim: burgundy, trim: gold}
  Black: {rim: black, trim: gold}
  Tortoiseshell: {rim: tortoiseshell, trim: gold}
  Rose: {rim: rose, trim: rose gold}
  Red: red
