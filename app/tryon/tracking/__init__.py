"""From a frame to head poses at true size."""
