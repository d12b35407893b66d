name: Round wire
shape: round
size: 47□21-145
sizes: [50□21-145]
product_code: RW-01
lens: {outline: round}
rim: {style: wire}
bridge: {style: arch, height: 0.72}
end_pieces: {height: 0.6, reach: 8}
colourways:
  Gold: {rim: gold, tip: tortoiseshell}
  Silver: silver
  Gunmetal: gunmetal
  Rose gold: {rim: rose gold, tip: rose}
  Black and gold: {rim: black, trim: gold}
