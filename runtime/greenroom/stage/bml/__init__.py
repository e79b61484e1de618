"""Playing BML: a block is given its times, and is then translated into events that wait in the timeline."""
