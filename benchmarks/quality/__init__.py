"""The paper's experiments, and submax's quality targets."""
