"""Two poles to balance on one cart."""
