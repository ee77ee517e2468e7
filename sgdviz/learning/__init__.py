"""Learning from examples: a model is a loss and its gradient, run by the engine's one loop."""
