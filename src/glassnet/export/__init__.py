"""A trained model in other tools' forms."""
