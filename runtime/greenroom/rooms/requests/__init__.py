"""What pupils and the director may ask for. Each request turns a class's records into new ones."""
