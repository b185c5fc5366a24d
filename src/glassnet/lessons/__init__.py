"""Lesson files and their goal checks."""
