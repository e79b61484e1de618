"""The studio: a scene's file edited from a web page, beside a live preview."""
