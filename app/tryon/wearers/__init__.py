"""Recognition of wearers who asked to be remembered, and their store."""
