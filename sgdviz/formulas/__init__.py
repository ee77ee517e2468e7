"""From a typed formula to a graph, and from the graph to NumPy calls and LaTeX."""
