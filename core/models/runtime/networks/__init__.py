"""The interface to a model's weights, and the implementation of it that runs any model in transformers."""
