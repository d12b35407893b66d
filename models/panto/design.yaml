name: Panto
shape: round
size: 48□21-145
sizes: [45□21-140]
product_code: PA-02
lens: {outline: panto}
rim: {style: acetate, width: 3.3, brow: 4.2}
bridge: {style: keyhole, height: 0.77, thickness: 4.6}
end_pieces: {height: 0.76, reach: 9, blend: 5, rivets: pins}
sides: {width: 6}
colourways:
  Tortoiseshell: {rim: tortoiseshell, trim: gold}
  Black: black
  Crystal: crystal
  Honey: {rim: honey, trim: gold}
  Olive: olive
