"""Read the lessons' sources, and build the stored notebooks from them."""
