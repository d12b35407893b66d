name: Hexagon
shape: geometric
size: 51□20-145
product_code: HX-11
lens: {outline: hexagon, base_curve: 2.5}
rim: {style: wire, width: 1.3}
bridge: {style: arch, height: 0.74}
end_pieces: {height: 0.66, reach: 6}
colourways:
  Rose gold: {rim: rose gold, tip: blonde tortoiseshell}
  Gold: {rim: gold, tip: tortoiseshell}
  Black: black
  Silver: silver
