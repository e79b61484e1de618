"""What the page offers to choose from. It is the same for every scene."""

from typing import Any

from greenroom.content.builds import builds
from greenroom.content.paths import CHARACTERS, built_in_names
from greenroom.content.roles import ROLES, load_role
from greenroom.content.sets import load_set, set_names
from greenroom.content.vocabulary import Vocabulary
from greenroom.content.wardrobe import choices as wardrobe_choices
from greenroom.content.wardrobe import colours
from greenroom.mind.mimetic.analysis import COMMON_SENSE
from greenroom.web.studio.uploads import KINDS


def choices() -> dict[str, Any]:
    return {
        "sets": {name: load_set(name).description for name in set_names()},
        "characters": built_in_names(CHARACTERS),
        "roles": {name: load_role(ROLES / f"{name}.toml", Vocabulary()).description for name in built_in_names(ROLES)},
        "wardrobe": {"age": list(builds().ages), "build": list(builds().builds), **wardrobe_choices()},
        "endings": {key: endings for key, (_, endings, _) in KINDS.items()},
        "happenings": list(COMMON_SENSE),
        "palettes": colours().model_dump(exclude={"format"}),
    }
