"""From presets, files, overrides and sweeps to a checked Experiment."""
