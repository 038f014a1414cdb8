"""Build the static site: pages, slides and student copies, from the executed notebooks."""
