"""Two games played on the stage. docs/guides/games.md says which files a game of your own would copy."""
