"""The experiment, its model, its trainer and its file."""
