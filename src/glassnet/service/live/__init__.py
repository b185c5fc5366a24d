"""Runs that are open in a Lab tab: their state, their edits and the threads that train them."""
