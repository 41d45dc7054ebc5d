"""Selection: maximise the objective under a budget. The solvers know arrays, not text."""
