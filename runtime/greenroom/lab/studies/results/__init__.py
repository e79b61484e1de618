"""A study's answers as tables, and the estimates that the researcher's page plots."""
