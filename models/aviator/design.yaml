name: Aviator
shape: aviator
size: 58□14-140
sizes: [55□14-135]
product_code: AV-07
lens: {outline: aviator, base_curve: 6, style: gradient}
rim: {style: wire}
bridge: {style: double, height: 0.83}
end_pieces: {height: 0.68, reach: 4.5}
sides: {width: 2.2}
colourways:
  Gold: {rim: gold, tip: tortoiseshell}
  Silver: {rim: silver, tip: crystal}
  Gunmetal: gunmetal
  Black: black
