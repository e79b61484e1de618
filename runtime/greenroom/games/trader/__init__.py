"""Trader (Stertz 2017, chapter 5): win an amulet from a trader whose prices follow her mood."""
