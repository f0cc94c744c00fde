"""Runs Llama and SmolLM3 models on the processor, in onnxruntime, with weights of four or eight bits."""
