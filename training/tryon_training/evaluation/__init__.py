"""Detection and recognition measures, as tables and plots."""
