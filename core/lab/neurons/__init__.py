"""Finding a model's persona neurons, and measuring what one does."""
