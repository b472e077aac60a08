"""The NEAT engine. It sees genomes and their fitness, and knows nothing of any world."""
