"""The passes that carry a stand-in's pose over to an imported avatar, and keep its arms clear."""
