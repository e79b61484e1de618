"""What the page offers to choose from. It is the same for every scene."""

from greenroom.base.paths import CHARACTERS, built_in_names
from greenroom.content.appearance.builds import builds
from greenroom.content.appearance.wardrobe import choices as wardrobe_choices
from greenroom.content.appearance.wardrobe import colours
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.roles import ROLES, load_role
from greenroom.content.scenes.sets import load_set, set_names
from greenroom.mind.mimetic.analysis import COMMON_SENSE
from greenroom.simulation.explaining.action_reports import VERBS
from greenroom.web.studio.messages import Choices
from greenroom.web.studio.uploads import KINDS


def choices() -> Choices:
    return {
        "sets": {name: load_set(name).description for name in set_names()},
        "characters": built_in_names(CHARACTERS),
        "roles": {name: load_role(ROLES / f"{name}.toml", Vocabulary()).description for name in built_in_names(ROLES)},
        "wardrobe": {"age": list(builds().ages), "build": list(builds().builds), **wardrobe_choices()},
        "endings": {key: endings for key, (_, endings, _) in KINDS.items()},
        "happenings": list(COMMON_SENSE),
        "actions": {str(action): verb for action, verb in VERBS.items()},
        "palettes": colours().model_dump(exclude={"format"}),
    }
