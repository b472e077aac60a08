"""The node-link genome editor."""
