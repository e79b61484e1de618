"""Drawing a crowd, in a number of draw calls that does not depend on its size."""
