name: Classic sun
shape: square
size: 51□20-145
product_code: CS-05
lens: {outline: trapezoid, base_curve: 5, style: green}
rim: {style: acetate, width: 4, brow: 6, depth: 5, bevel: 1.1}
bridge: {style: saddle, height: 0.8, thickness: 8}
end_pieces: {height: 0.96, reach: 9, blend: 16, rivets: oval}
sides: {width: 10, thickness: 4}
colourways:
  Black: black
  Tortoiseshell: {rim: tortoiseshell, trim: gold}
  Matte black: {rim: matte black, trim: gunmetal}
  White: white
