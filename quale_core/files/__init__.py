"""What every file of the product shares: reading, safe writing, and checked declarations."""
