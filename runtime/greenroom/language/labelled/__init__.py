"""Labelled text, as training, the benchmark and the tests read, split and score it. No stage needs it."""
