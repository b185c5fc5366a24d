"""The Data page: browsing, importing and editing datasets."""
