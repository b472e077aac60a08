"""What is open, selected and playing. Nothing here is a widget."""
