"""Plots and tables as lines of Rich text, for the console and the command line alike."""
