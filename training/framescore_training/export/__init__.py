"""From PyTorch to the ONNX file, and running that file as the core does."""
