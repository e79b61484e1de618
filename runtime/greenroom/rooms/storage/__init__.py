"""Keeping classes on disk or in PostgreSQL: the tables, their migrations and the thread that writes them."""
