"""Where stages are played and posed: the first few in the server's own process, and the rest in worker processes."""
