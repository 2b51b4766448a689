"""Build the website from the stored notebooks."""
