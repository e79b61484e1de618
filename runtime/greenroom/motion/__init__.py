"""The rig, clips, composer, gaze and face: from what a character shows to its pose."""
