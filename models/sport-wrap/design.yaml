name: Sport wrap
shape: wrap
size: 60□16-130
product_code: SW-12
lens: {outline: wrap, base_curve: 7, style: blue mirror}
wrap: 15
rim: {style: acetate, width: 2.8, brow: 5.5, depth: 5.5}
bridge: {style: saddle, height: 0.82, thickness: 10, bump: 0}
end_pieces: {height: 0.86, reach: 4.5, blend: 40}
sides: {width: 12, thickness: 4, drop: 16}
colourways:
  Matte black: {rim: matte black, trim: gunmetal}
  White: {rim: white, side: navy}
  Red: {rim: red, side: matte black}
