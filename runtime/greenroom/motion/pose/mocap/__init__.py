"""The passes that lay imported clips over a pose. To the authored channels, such a clip is standing at ease."""
