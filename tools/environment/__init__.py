"""Build the package, and check the ways of installing it."""
