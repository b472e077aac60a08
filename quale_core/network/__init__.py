"""From genomes to networks, and running many of them side by side."""
