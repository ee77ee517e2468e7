"""The static site: the same package, run by Pyodide in the visitor's browser."""
