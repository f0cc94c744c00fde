"""Eyes, brows, lashes, teeth and the colouring of the skin."""
