"""One training step on one item, written out with the engine's own numbers.

The symbols are those of `engine/backprop.py`. No text that a user typed goes into any LaTeX here.
"""
