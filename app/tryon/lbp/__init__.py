"""Local binary pattern operators, histograms and distances."""
