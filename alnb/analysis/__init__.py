"""From the study's table to findings: rates, regressions and the paper's claims."""
