# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 4. Where does active learning work, and how much?

# %%
import alnb
from alnb.notebook import check_parameters
from alnb.sweep.shard import simulate_if_asked

# %% [markdown]
# This notebook has two uses. As it stands it **analyses** a study: the published one, or the folder
# that `study` names. Given values of any factor, it **simulates** their combinations instead,
# stores them in `out` and skips the analysis. That is how `alnb sweep` runs it, once a shard.
#
#     papermill 04_full_study.ipynb mine.ipynb -p study results/quick
#     papermill 04_full_study.ipynb qda.ipynb -p classifier qda -p n_initial "[10, 100]"

# %% tags=["parameters"]
study = ""  # the folder to analyse; empty for the published study
task = []  # factor values to simulate; left empty while another is given, this one is sd7,
input_type = []  # continuous,
dimension = []  # 2,
classifier = []  # logreg,
n_initial = []  # 25,
bayes_error = []  # 0.2
replicate = []  # and 0
protocol = {}  # settings of the simulation to change, such as {"n_trees": 100}
out = ""  # where to store the simulation; empty for a folder under results/
cells = []  # a shard's exact cells, filled in by `alnb sweep`

# %% tags=["simulate"]
check_parameters()
simulate_if_asked(
    study,
    out,
    cells,
    protocol,
    task=task,
    input_type=input_type,
    dimension=dimension,
    classifier=classifier,
    n_initial=n_initial,
    bayes_error=bayes_error,
    replicate=replicate,
)

# %%
table = alnb.load_study(study)
table.groupby("method")["zone"].agg(lambda zone: (zone > 0).mean()).round(3)
