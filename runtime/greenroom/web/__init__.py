"""The three web applications (viewer, studio and classroom). Their pages are in static/."""
