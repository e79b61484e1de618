"""The assistant director: what it sees of a room, the steps that it takes, and which room needs the teacher most.

It remembers nothing but its stored steps, so it carries on after a restart. docs/guides/assistant.md gives its rules.
"""
