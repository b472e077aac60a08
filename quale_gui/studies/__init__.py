"""Setting up, watching and drawing studies."""
