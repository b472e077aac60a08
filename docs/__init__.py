"""The manual, which is installed with Quale so that its Help menu can show it."""
