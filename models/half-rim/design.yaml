name: Half-rim
shape: rectangle
size: 54□18-145
product_code: HR-09
lens: {outline: rectangle, height: 33}
rim: {style: half, width: 1.5, brow: 2.4}
bridge: {style: straight, height: 0.8, thickness: 2.6}
end_pieces: {height: 0.8, reach: 6.5}
sides: {width: 4.5}
colourways:
  Gunmetal: gunmetal
  Matte black: matte black
  Bronze: {rim: bronze, tip: tortoiseshell}
  Navy: {rim: navy, trim: silver, tip: navy}
