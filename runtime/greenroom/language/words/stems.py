"""The stems of the words that say what a line is about."""

import re

_STEM = 5
_EMPTY_WORDS = frozenset(
    re.findall(
        r"\w+",
        """about again all and any anyone anything are back been but can come could did does done every everyone for
        from get going got had has have her here him his how just know like look make mean more name nobody not
        nothing now okay one only our out please put really right said say she should someone something sorry still
        tell than thanks that the them then there they thing think this too want was well were what when where which
        who why will with would yes you your""",
    )
)


def stems(text: str) -> set[str]:
    words = re.findall(r"\w{3,}", text.casefold())
    return {word.removesuffix("s")[:_STEM] for word in words if word not in _EMPTY_WORDS}
