"""Getting text out of archives, Word files and workbooks, within the limits. Import these only when needed."""
