"""Studies, which show a sweep's videos to people and keep their answers. docs/guides/studies.md describes them."""
