"""What seldom changes about a frame, in parts that are sent as JSON when they do. messages.py lists them."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from greenroom.base.schema import display_name
from greenroom.bodies.cache import Detail
from greenroom.bodies.scenery.furniture import CHAIR_SHADE, Place
from greenroom.bodies.shading import light_uniforms
from greenroom.content.appearance.builds import builds
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.wardrobe import colours, features, hair_styles, hats
from greenroom.content.psychology.vocabulary import NEUTRAL
from greenroom.content.scenes.sets import Light, load_set
from greenroom.stage.file_watcher import stamps
from greenroom.stage.frames.frame import Figure, Frame, Speech
from greenroom.stage.frames.furniture_placement import TABLE_SHADE, Furniture
from greenroom.stage.frames.labels import FAMILY_COLOURS, accent, caught_from
from greenroom.web.viewer import assets, messages
from greenroom.web.viewer.asset_builder import AssetSupply
from greenroom.web.viewer.assets import Asset

_PLAIN_LIGHT = Light()


def describe_people(frame: Frame) -> messages.People:
    figures = frame.figures
    return {
        "title": frame.title,
        "cast": list(map(_member, figures)),
        "unseen": list(map(_member, frame.unseen)),
        "moods": [{"word": _words(each.shown[0]), "colour": FAMILY_COLOURS.get(each.family)} for each in figures],
        "lines": [
            {"name": each.name, "text": line.text, "began": line.began, "ends": line.ends, "reached": _reached(line)}
            for each in figures + frame.unseen
            if (line := each.speech)
        ],
    }


def _reached(line: Speech) -> int | None:
    """Rounded, as each change sends the whole description again."""
    return None if line.reached is None else round(line.reached, -1)


def describe_reasons(frame: Frame) -> messages.Reasons:
    """What lies behind the faces. It has no intensities, which would change on every tick."""
    reasons: list[messages.Reason] = [
        {
            "label": display_name(each.name),
            "word": _words(each.shown[0]),
            "colour": FAMILY_COLOURS.get(each.family),
            "notes": notes,
        }
        for each in frame.figures
        if not each.leaving and (notes := list(_notes(each, frame)))
    ]
    return {"reasons": reasons}


def describe_meshes(
    frame: Frame, furniture: Furniture, detail: Detail, asset_builder: AssetSupply
) -> tuple[messages.Meshes, Asset | None]:
    """Each asset is named by its digest, or is null while it is being made. Also gives the set, if one is shown."""
    shaders = asset_builder.want(assets.shaders)
    surroundings: messages.Surroundings
    path = Path(frame.backdrop) if frame.backdrop else None
    version = path and stamps([path])[path]
    if path and not asset_builder.has_refused(assets.picture, path, version):
        light, scenery = _PLAIN_LIGHT, None
        picture = asset_builder.want(assets.picture, path, version)
        surroundings = {"shaders": _digest(shaders), "light": _light(light), "picture": _digest(picture)}
    else:
        light, scenery = load_set(frame.set).light, asset_builder.want(assets.scenery, frame.set)
        surroundings = {"shaders": _digest(shaders), "light": _light(light), "set": _digest(scenery)}
    if frame.props:
        surroundings["props"] = _digest(asset_builder.want(assets.held_props))
    bodies = [_digest(asset_builder.want(assets.figure, each.look, detail)) for each in frame.figures]
    pieces = {
        f"chair of {name}": _piece(asset_builder.want(assets.chair, chair.facing, light), chair.place, CHAIR_SHADE)
        for name, chair in furniture.chairs.items()
    }
    for name in frame.script_sets:  # Or the page would show the old set for a while after a cut.
        asset_builder.want(assets.scenery, name)
    if table := furniture.table:
        laid = asset_builder.want(assets.table, table, furniture.diners, light)
        pieces["table"] = _piece(laid, table.centre, TABLE_SHADE * table.radius)
    for number, each in enumerate(furniture.obstacles):
        pieces[f"obstacle {number}"] = _piece(asset_builder.want(assets.obstacle, each.size, light), each.at, 0.0)
    return {"scene": surroundings, "bodies": bodies, "furniture": pieces}, scenery


def _member(figure: Figure) -> messages.Member:
    return {"name": figure.name, "label": display_name(figure.name), **_colouring(figure.look)}


def _notes(figure: Figure, frame: Frame) -> Iterator[str]:
    if figure.doing:
        yield figure.doing.sentence
    if figure.mask is not None:
        yield f"Feels {_words(figure.felt[0])}, behind a mask of {_words(figure.mask)}."
    elif figure.undertone:
        yield f"Also feels {_words(figure.undertone[0])}."
    if figure.responding_to and not (figure.doing and figure.doing.target == figure.responding_to):
        yield f"Responding to {display_name(figure.responding_to)}."
    if catch := figure.caught:
        yield f"Caught {_words(catch.emotion)} from {caught_from(catch, frame)}."
    if figure.mind:
        mood, why = figure.mind
        yield f"\u201c{why}\u201d"
        if figure.felt[0] != NEUTRAL:  # Otherwise the reason is about the mood.
            yield f"Mood: {mood}."


def _words(label: str) -> str:
    return label.replace("_", " ")


def _digest(asset: Asset | None) -> str | None:
    return asset.digest if asset else None


def _piece(asset: Asset | None, place: Place, shade: float) -> messages.Piece:
    return {"asset": _digest(asset), "disc": [round(each, 3) for each in (*place, shade)]}


@lru_cache(maxsize=16)
def _light(light: Light) -> dict[str, list[float]]:
    return {name: value.tolist() for name, value in light_uniforms(light).items()}


@lru_cache(maxsize=1024)
def _colouring(look: Look) -> messages.Colouring:
    palettes, style = colours(), hair_styles().styles[look.hair]
    hair = palettes.hair.get(look.hair_colour, look.hair_colour)
    headwear = palettes.cloth.get(look.headwear_colour, look.headwear_colour)
    cuts = {
        "hijab": style.hijab,
        "turban": style.cloth,
        "bald": not style.cap,
        "balding": style.bald_line,
        "round": style.curls,
        "tied": style.tails,
        "long": not style.ears,
        "short": True,
    }
    beard = features().facial_hair[look.facial_hair]
    whiskers = {
        "beard": beard.thickness and beard.moustache,
        "sides": beard.thickness,
        "moustache": beard.moustache or beard.tails,
        "none": True,
    }
    hat = None if style.cloth or style.hijab else hats().get(look.hat)
    hat_colour = look.hat_colour or (hat.usual_colour if hat else "black")
    portrait: messages.Portrait = {
        "skin": palettes.skin.get(look.skin, look.skin),
        "eyes": palettes.eyes.get(look.eye_colour, look.eye_colour),
        "top": palettes.cloth.get(look.top_colour, look.top_colour),
        "brows": hair,
        "hair": headwear if style.cloth or style.hijab else hair,
        "cut": next(cut for cut, fits in cuts.items() if fits),
        "glasses": look.glasses != "none",
        "lined": look.wrinkles or builds().ages[look.age].lines > 0,
        "whiskers": next(kind for kind, fits in whiskers.items() if fits),
        "hat": hat.flat if hat else "none",
        "hatColour": palettes.cloth.get(hat_colour, hat_colour),
    }
    return {"bright": accent(look, 0.62), "deep": accent(look, 0.3), "portrait": portrait}
