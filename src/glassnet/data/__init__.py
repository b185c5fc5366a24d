"""Datasets: reading, generating and preparing them."""
