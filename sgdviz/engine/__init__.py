"""One loop, and the four parts that plug into it: estimate, noise, optimiser and schedule."""
