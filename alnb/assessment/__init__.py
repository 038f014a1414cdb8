"""From learning curves to numbers: the paper's zone, the area's gain, and labels saved."""
