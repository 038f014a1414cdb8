"""Sweeping a grid of experiments through papermill; docs/sweeps.md is the manual.

`study_file` reads a design, and `plan` cuts what a store lacks of it into shards. `driver` hands
these to `execute`, here or on a Dask `cluster`. For each, that has papermill run shard.ipynb in
a `kernel`, where `shard` simulates and stores. `report` then describes the results.
"""
