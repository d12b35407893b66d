name: Panto
shape: round
size: 48□21-145
sizes: [45□21-140]
product_code: PA-02
lens: {outline: panto}
rim: {style: acetate, width: 3.3, brow: 4.2}
bridge: {style: keyhole, height: 0.79, thickness: 4.4}
end_pieces: {style: stepped, height: 0.8, reach: 8.5, blend: 6, rivets: pins}
sides: {width: 6}
colourways:
  Tortoiseshell: {rim: tortoiseshell, trim: gold}
  Black: black
  Crystal: crystal
  Honey: {rim: honey, trim: gold}
  Olive: olive
