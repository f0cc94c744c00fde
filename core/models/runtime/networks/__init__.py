"""The two ways to run a model's weights: `plain`, through transformers, and `llama`, our own quick one."""
