"""The plots of a run's history."""
