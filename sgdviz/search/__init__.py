"""Global search without noise: walks that list minima, and a race between search methods."""
