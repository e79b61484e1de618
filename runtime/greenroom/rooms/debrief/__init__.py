"""Looking back at a room. All of it is made from the lines that a replay may show, and none of it changes them."""

from greenroom.rooms.debrief.changes import Changes
from greenroom.rooms.debrief.played import PlayedScene, is_replayed, played_scene, relationships, speakers
from greenroom.rooms.debrief.reviews import Review, review

__all__ = ["Changes", "PlayedScene", "Review", "is_replayed", "played_scene", "relationships", "review", "speakers"]
