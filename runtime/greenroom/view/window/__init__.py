"""The interactive window: its loop, keys, camera, chat box, timeline, sound and game panel."""
