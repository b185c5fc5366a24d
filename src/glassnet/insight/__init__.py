"""The engine's numbers, spelled out for a learner."""
