"""Accounts, ownership, limits and live runs."""
