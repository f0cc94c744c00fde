"""Going somewhere that a thing or a person defines: behind it, round it, back from it, or along with them."""
