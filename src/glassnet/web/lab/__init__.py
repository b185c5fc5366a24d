"""The Lab page: one module for each part of the screen."""
