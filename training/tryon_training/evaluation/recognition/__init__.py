"""The experiments of the two recognition papers, on any set with a folder for each person."""
