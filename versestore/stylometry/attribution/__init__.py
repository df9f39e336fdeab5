"""Who wrote it: training, verdicts, their evidence, and validation."""
