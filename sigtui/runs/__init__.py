"""The store of runs, the worker that fills it, and results read back from it."""
