version: 1
target: face
seed: 0
window: 24
stages: 16
samples: 12000
min_hit_rate: 0.985
max_false_alarm: 0.4
max_stumps: 150
feature_pool: 2000
search_limit: 30000
hold_out_from: 1000
augment: {mirror: true, roll: 15, scale: 0.12, stretch: 0.12, shift: 0.03, turn: 0.12, cut: 0.02, blur: 0.7, noise: 4, dim: 0.6, side_light: 1.0}
nearby: {share: 0.4, smallest: 0.25, largest: 1.3, reach: 1.1, offset: 0.35, upside_down: 0.3}
