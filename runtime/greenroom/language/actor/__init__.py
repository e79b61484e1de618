"""The AI actor: a bit-part player that follows the talk and decides when to speak, and what to say."""
