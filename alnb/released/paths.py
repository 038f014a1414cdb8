"""Where the things that version 0.1.0 released are today."""

MOVED: dict[str, str | tuple[str, ...]] = {
    # "old.module": "new.module", or several new modules, which are searched in order.
    # "old.module:name": "new.module:new_name", for one name. It wins over its module's row.
    "alnb.analysis.claims": "alnb.replication.claims",
    "alnb.analysis.conjectures": "alnb.replication.conjectures",
    "alnb.analysis.design": "alnb.stats.design",
    "alnb.analysis.diagnostics": "alnb.stats.diagnostics",
    "alnb.analysis.fit": "alnb.stats.fit",
    "alnb.analysis.hurdle": "alnb.stats.regression",
    "alnb.analysis.leads": "alnb.stats.pairing",
    "alnb.analysis.models": "alnb.stats.factors",
    "alnb.analysis.pairing": "alnb.stats.pairing",
    "alnb.analysis.paper": "alnb.replication.paper",
    "alnb.analysis.prose": ("alnb.prose", "alnb.replication.claims"),
    "alnb.analysis.rates": "alnb.stats.estimates",
    "alnb.analysis.regression": "alnb.stats.regression",
    "alnb.analysis.verdicts": "alnb.replication.verdicts",
    "alnb.analysis.ceiling": "alnb.theory.ceiling",
    "alnb.analysis.gain_claims": "alnb.replication.gain_claims",
    "alnb.analysis.guidance": "alnb.released.guidance",
    "alnb.analysis.guidance_page": "alnb.released.guidance_page",
    "alnb.analysis.guidance_page:main": "alnb.released.side_commands:guidance_page",
    "alnb.analysis.noise_sweep": "alnb.replication.noise_sweep",
    "alnb.analysis.noise_sweep:main": "alnb.released.side_commands:noise_sweep",
    "alnb.analysis.power": "alnb.stats.power",
    "alnb.analysis.power:main": "alnb.released.side_commands:power",
    "alnb.analysis.real_tables": "alnb.released.side_runs",
    "alnb.analysis.real_tables:main": "alnb.released.side_commands:real_tables",
    "alnb.analysis.sensitivity": "alnb.released.side_runs",
    "alnb.analysis.sensitivity:main": "alnb.released.side_commands:sensitivity",
    "alnb.plots.power": "alnb.released.power_plots",
    "alnb.store.folder:FORMAT_VERSION": "alnb.store.manifest:FORMAT_VERSION",
    "alnb.sweep.grid:Study": "alnb.sweep.grid:Design",
}

PARAMETERS = {
    "task_name": "task",
    "sweep": "study",
    "strategies": "method",
    "n_replicates": "repeats",
    "simulations": "repeats",
}
"""A released notebook parameter -> today's name for it."""
