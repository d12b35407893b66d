name: Browline
shape: browline
size: 50□21-145
product_code: BL-08
lens: {outline: trapezoid, height: 41}
rim: {style: browline, width: 3.8, brow: 5.6, bevel: 0.8}
bridge: {style: arch, height: 0.78, thickness: 2.6}
end_pieces: {height: 0.96, reach: 8.5, blend: 12, rivets: oval}
colourways:
  Black and gold: {brow: black, rim: gold}
  Tortoiseshell and gold: {brow: tortoiseshell, rim: gold}
  Navy and silver: navy
  Smoke and gunmetal: {brow: smoke, rim: gunmetal}
