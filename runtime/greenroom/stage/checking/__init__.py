"""`greenroom check`: finding the faults in users' files without running them."""
