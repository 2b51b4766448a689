"""Build the stored notebooks from their sources."""
