"""The mutations. Each changes a draft in place, and says whether it found anything to change."""
