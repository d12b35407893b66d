"""Retrains the face and eye cascades from a fresh clone; it runs `tryon-train cascades`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    from run_tryon import launch

    launch("tryon_training", ["cascades", *sys.argv[1:]])
