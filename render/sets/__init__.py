"""Sets as surfaces: what the pictures draw and the exporters write."""
