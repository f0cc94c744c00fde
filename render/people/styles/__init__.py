"""The figure styles: people modelled from simple shapes, on the same bones and with the same face shapes."""
