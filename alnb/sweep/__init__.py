"""Sweeping a grid of experiments through papermill; docs/sweeps.md is the manual.

`study_file` reads a `grid`, which `plan` cuts into shards. `driver` hands these to local threads
or to a Dask `cluster`. For each, `execute` has papermill run notebook 04 in a `kernel`, where
`shard` simulates and stores. `findings` and `report` then describe the results.
"""
