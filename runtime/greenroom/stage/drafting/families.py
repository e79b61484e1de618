"""Who is whose relative, from what the text says and what follows from it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, permutations

from greenroom.content.transcripts.clues.labels import is_role, label_words, split_title
from greenroom.content.transcripts.clues.persons import INVERSE_KIN, Clue, Person, best_of
from greenroom.content.transcripts.clues.words import person_words

Kin = dict[tuple[Person, Person], Clue]  # What the first is to the second.

_BY_BLOOD = ("parent", "child", "sibling", "grandparent", "grandchild", "relative")
_BY_TITLE = {
    ("mr", "mrs"): "partner",
    ("lord", "lady"): "partner",
    ("mr", "miss"): "relative",
    ("mrs", "miss"): "parent",
}
_BY_LABEL = {
    ("parent", "child"): "parent",
    ("parent", "parent"): "partner",
    ("partner", "partner"): "partner",
    ("grandparent", "grandparent"): "partner",
    ("grandparent", "parent"): "relative",
    ("sibling", "sibling"): "sibling",
}


def kin_among(people: list[Person], is_chat: bool) -> Kin:
    kin = {(one, other): clue for one in people for other, clues in one.kin.items() if (clue := best_of(clues))}

    def add(one: Person, other: Person, clue: Clue) -> None:
        if (one, other) not in kin:
            kin[one, other] = clue
            kin[other, one] = Clue(INVERSE_KIN.get(clue.value, clue.value), clue.reason, clue.line)

    for one, other, clue in _by_names(people, is_chat):
        add(one, other, clue)
    children = _children(kin)
    for (one, other), clue in list(kin.items()):
        for child in children[other] if clue.value == "partner" else ():
            if child is not one:
                add(one, child, Clue("parent", f"{one.name} is the partner of their parent, {other.name}"))
    for parent, theirs in _children(kin).items():
        for one, other in combinations(theirs, 2):
            add(one, other, Clue("sibling", f"both are children of {parent.name}"))
    return kin


def _children(kin: Kin) -> defaultdict[Person, list[Person]]:
    children = defaultdict[Person, list[Person]](list)
    for (one, other), clue in kin.items():
        if clue.value == "parent":
            children[one].append(other)
    return children


def _by_names(people: list[Person], is_chat: bool) -> Iterator[tuple[Person, Person, Clue]]:
    """Mr. and Mrs. Hill, or Mum and Dad."""
    titled = [(person, *split_title(label)) for person in people for label in person.labels if split_title(label)[0]]
    for (one, title, surname), (other, other_title, other_surname) in permutations(titled, 2):
        if surname == other_surname and one is not other and (kind := _BY_TITLE.get((title, other_title))):
            yield one, other, Clue(kind, "their titles and surname suggest it")
    places = {person: place for person in people if (place := _place_in_the_family(person))}
    for (one, place), (other, other_place) in permutations(places.items(), 2):
        kind = _BY_LABEL.get((place, other_place))
        if kind and (kind != "partner" or one.pronoun != other.pronoun):
            yield one, other, Clue(kind, f"of what {one.name} and {other.name} are called")
    parents = [
        each for each in places if label_words(each.name)[0] in person_words().addressed_as and places[each] == "parent"
    ]
    for child in people if is_chat and len(parents) == 2 else ():
        if child not in places and not child.value("age"):
            yield parents[0], child, Clue("parent", f"they are in a chat with {parents[0].name} and {parents[1].name}")


def _place_in_the_family(person: Person) -> str | None:
    word = label_words(person.name)[-1] if is_role(person.name) else split_title(person.name)[0]  # as in Auntie Jo
    return person_words().kin.get(word) or person.value("place in the family") or None


def families_of(people: list[Person], kin: Kin) -> dict[Person, Person]:
    """The first of each person's blood relatives, who is often themselves."""
    relatives = defaultdict[Person, list[Person]](list)
    for (one, other), clue in kin.items():
        relatives[one] += [other] * (clue.value in _BY_BLOOD)
    first_of: dict[Person, Person] = {}
    for first in people:
        waiting = [first]
        while waiting:
            if (person := waiting.pop()) not in first_of:
                first_of[person] = first
                waiting += relatives[person]
    return first_of
