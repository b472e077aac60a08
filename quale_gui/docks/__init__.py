"""The contents of the docks: thin views of the models."""
