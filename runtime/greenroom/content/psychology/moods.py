"""The names of moods: Mehrabian's octants of pleasure, arousal and dominance."""

# Indexed by 4 x displeased + 2 x calm + submissive.
OCTANTS = ("exuberant", "dependent", "relaxed", "docile", "hostile", "anxious", "disdainful", "bored")
