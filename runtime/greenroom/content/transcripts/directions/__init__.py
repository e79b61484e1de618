"""Stage directions and scene headings: finding them among the words, reading them, and making events of them."""
