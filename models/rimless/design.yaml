name: Rimless
shape: oval
size: 51□19-140
product_code: RL-10
lens: {outline: oval}
rim: {style: rimless}
colourways:
  Silver: {rim: silver, tip: smoke}
  Gold: {rim: gold, tip: honey}
  Gunmetal: gunmetal
