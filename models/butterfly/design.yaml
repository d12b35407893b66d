name: Butterfly
shape: cat-eye
size: 54□18-140
product_code: BF-14
lens: {outline: butterfly, base_curve: 5, style: brown gradient}
rim: {style: acetate, width: 4, brow: 5.2, depth: 5, bevel: 1.2}
bridge: {style: saddle, height: 0.72, thickness: 6.5}
end_pieces: {style: stepped, height: 0.8, reach: 6, blend: 12}
sides: {style: metal, width: 4, thickness: 1.8}
colourways:
  Tortoiseshell: {rim: tortoiseshell, trim: gold}
  Black: {rim: black, trim: gold}
  Honey: {rim: honey, trim: gold}
  Ivory: {rim: white, trim: gold, tip: tortoiseshell}
