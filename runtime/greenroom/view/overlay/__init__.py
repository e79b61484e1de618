"""Drawing flat things over the scene: speech bubbles, name tags, subtitles and the explanatory overlay."""
