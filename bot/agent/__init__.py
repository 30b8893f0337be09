"""From a question to an answer: routing, the direct path and the model loop."""
