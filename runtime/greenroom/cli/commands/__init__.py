"""One module for each command. `cli.app` registers them."""
