"""What the viewer, the studio and the classroom share: guards on requests, static files and WebSockets."""
