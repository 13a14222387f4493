"""Timings beside the best peers. Run each as `python -m benchmarks.NAME --help`."""
