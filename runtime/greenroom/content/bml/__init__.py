"""Reading BML 1.0 into plain data. `stage.bml` times it and plays it, and docs/reference/bml.md describes both."""
