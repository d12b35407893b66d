name: Navigator
shape: aviator
size: 55□17-145
product_code: NV-15
lens: {outline: navigator, base_curve: 5, style: brown}
rim: {style: wire, width: 1.7, depth: 2.4}
bridge: {style: double, height: 0.8, thickness: 2}
end_pieces: {height: 0.76, reach: 5.5}
sides: {width: 4}
colourways:
  Bronze: {rim: bronze, tip: tortoiseshell}
  Gold: {rim: gold, tip: tortoiseshell}
  Gunmetal: gunmetal
  Silver: silver
