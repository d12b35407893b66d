name: Child's
shape: rectangle
size: 44□16-125
product_code: CH-13
lens: {outline: pillow, height: 34}
rim: {style: acetate, width: 3.2, brow: 3.8, bevel: 1.2}
bridge: {style: saddle, height: 0.72, thickness: 5.5}
end_pieces: {height: 0.84, reach: 6.5, blend: 14}
sides: {width: 7, drop: 55}
colourways:
  Sky blue: {rim: sky blue, side: navy}
  Red: {rim: red, side: white}
  Rose: {rim: rose, side: burgundy}
