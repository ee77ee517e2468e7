// @ts-check
// Run by Node.js in the build's scratch folder: starts Pyodide there, for packing.py.

const runtime = "./pyodide/pyodide.mjs";
const { loadPyodide } = await import(runtime);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/build", ".");
pyodide.runPython(`
import sys
sys.dont_write_bytecode = True
sys.path.insert(0, "/build/packages")
from sgdviz.hosts.site import packing
packing.pack_standard_library()
packing.pack_packages()
packing.pack_openings()
`);

export {};
