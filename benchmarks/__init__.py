"""Timings, each as a ratio to a baseline measured in the same run. See docs/speed.md."""
