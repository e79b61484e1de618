"""The patterns of the e-drama paper, which settle the lines that they cover, and explain a reading."""
