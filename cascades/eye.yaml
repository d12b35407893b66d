version: 1
target: eye
seed: 0
window: 24
stages: 10
samples: 12000
min_hit_rate: 0.985
max_false_alarm: 0.4
max_stumps: 100
feature_pool: 2000
search_limit: 10000
hold_out_from: 1000
augment: {mirror: true, roll: 18, scale: 0.2, stretch: 0.1, shift: 0.02, blur: 0.8, noise: 4, dim: 0.6, side_light: 0.8}
nearby: {share: 0.97, smallest: 0.75, largest: 1.3, reach: 1.8, offset: 0.15}
