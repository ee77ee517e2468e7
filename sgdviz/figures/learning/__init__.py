"""The pictures of learning from examples."""
