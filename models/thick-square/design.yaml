name: Thick square
shape: square
size: 50□22-145
product_code: TS-04
lens: {outline: square, height: 42}
rim: {style: acetate, width: 4.8, brow: 6.6, depth: 6.5, bevel: 1.3}
bridge: {style: keyhole, height: 0.85, thickness: 8}
end_pieces: {height: 0.93, reach: 9.5, blend: 7, rivets: pins}
sides: {width: 10.5, thickness: 4.6}
colourways:
  Black: black
  Blonde tortoiseshell: {rim: blonde tortoiseshell, trim: gold}
  Crystal: crystal
  Olive: {rim: olive, trim: gold}
