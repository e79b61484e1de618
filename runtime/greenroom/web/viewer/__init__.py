"""The stage in a browser: its server, the event socket, and the meshes and frames that pages are sent."""
