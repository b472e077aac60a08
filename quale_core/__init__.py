"""Quale without its window: genomes, the NEAT engine, worlds and runs."""
