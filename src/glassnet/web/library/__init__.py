"""The Library of saved work, and the account."""
