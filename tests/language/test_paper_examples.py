"""Each kind of example in sections A to C of Zhang et al. (2009), and each affect that the paper names."""

import pytest

from greenroom.language.reader import detect

CAST = ["Lisa", "Mayid", "Dave", "Peter"]


def read(text):
    return detect(text, CAST)


def test_an_interjection_counts_only_when_nothing_else_does():
    assert read("hahaha, I'm going to kill u").emotion == "threatening"
    assert read("hahaha").emotion == "joy"
    assert read("Wowww, he's here").emotion == "surprise"
    assert read("he's here").emotion == "neutral"


@pytest.mark.parametrize(("text", "emotion"), [("hm", "curiosity"), ("ow", "sadness"), ("grrrr", "anger")])
def test_noises_carry_affect(text, emotion):
    assert read(text).emotion == emotion


@pytest.mark.parametrize("text", ["shut up", "you shut up", "mind your own business"])
def test_stock_imperatives_are_angry_and_rude(text):
    affect = read(text)
    assert (affect.emotion, affect.act, affect.politeness) == ("anger", "command", "rude")


@pytest.mark.parametrize(
    ("text", "politeness"),
    [
        ("Dave bring me the menu", "rude"),
        ("Dave bring me the menu please", "polite"),
        ("would you bring me the menu", "polite"),
        ("turn left at the lights", "neutral"),
    ],
)
def test_a_softener_makes_a_demand_polite(text, politeness):
    assert (read(text).act, read(text).politeness) == ("command", politeness)


@pytest.mark.parametrize("verb", ["hit", "hurt"])
def test_a_verb_with_no_past_form_reports_unless_something_marks_an_order(verb):
    assert (read(f"Lisa {verb} me").act, read(f"Lisa {verb} me").emotion) == ("statement", "sadness")
    assert read(f"Lisa, {verb} me").act == read(f"Lisa {verb} me please").act == "command"


def test_a_negative_imperative_differs_from_a_negative_statement():
    order, statement = read("Peter, don't argue with me"), read("I don't like the operation")
    assert (order.emotion, order.act) == ("reproach", "command")
    assert (statement.emotion, statement.act) == ("disliking", "statement")


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("I'll scream", "fear"),
        ("I hate you", "hate"),
        ("I like you", "liking"),
        ("I need your help", "fear"),
        ("I enjoy the movie very much", "liking"),
        ("I abhor it", "hate"),  # These two are known only through WordNet.
        ("I am incensed", "anger"),
    ],
)
def test_first_person_statements_and_their_synonyms(text, emotion):
    assert read(text).emotion == emotion


@pytest.mark.parametrize(
    "text",
    [
        "I like the film if it ends in this way",
        "if I am scared I ring home",
        "are you scared?",
        "why is Lisa so sad",
        "Do you think I'm stupid?",
        "im not scared of you",
        "I don't hate you",
        "Lisa is scared of spiders",
        "he is so angry",
        "Dave loves football",
        "my brother is upset",
    ],
)
def test_conditions_questions_denials_and_other_peoples_feelings_do_not_count(text):
    assert read(text).emotion == "neutral"
    assert len(read(text).why) > 1


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("I want to overcome my anxiety", "hope"),
        ("I'm ashamed of being scared", "shame"),
        ("I hate being so shy", "hate"),
        ("I'm sad that you are angry", "sadness"),
        ("I'm glad you're upset", "gloating"),
        ("I wish I was happy", "sadness"),
        ("don't be scared", "liking"),
    ],
)
def test_feelings_about_feelings(text, emotion):
    assert read(text).emotion == emotion


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("He nearly exploded", "anger"),
        ("I nearly exploded", "anger"),
        ("Joy ran through me", "joy"),
        ("Fear washed over me", "fear"),
        ("His room is a cess-pit", "disgust"),
        ("im over the moon", "joy"),
        ("my heart sank", "sadness"),
        ("you make my blood boil", "anger"),
    ],
)
def test_stock_metaphors(text, emotion):
    assert read(text).emotion == emotion


def test_someone_elses_explosion_is_acted_faintly():
    assert read("He nearly exploded").intensity < 0.4 < read("I nearly exploded").intensity


@pytest.mark.parametrize(
    "text",
    [
        "you stupid cow",
        "you dog",
        "you're a rat",
        "Lisa is a pig",
        "u r a pig, Lisa!!",
        "u r a donkey, Lisa!!",
        "you are such a warthog",
        "you're a freak",
        "you are a devil",
        "you're a nincompoop",
        "Lisa is a stupid girl",
        "you stupid boy",
        "you are a big bully",
        "you're a big idiot",
        "you're just a little bully",
    ],
)
def test_animals_person_types_and_adjectives_insult(text):
    affect = read(text)
    assert (affect.act, affect.politeness) == ("insult", "rude")
    assert affect.emotion in ("anger", "disgust")
    assert affect.valence < -0.5
    assert affect.confidence >= 0.7


@pytest.mark.parametrize(
    "text", ["you're a puppy", "you are my little piglet", "you are an angel", "you're a good mum", "you little star"]
)
def test_young_animals_and_kind_names_are_affectionate(text):
    assert read(text).act == "affection"
    assert read(text).valence > 0.4


def test_size_and_exclamation_marks_strengthen_an_insult():
    plain = read("you are a bully").intensity
    assert read("you are a big bully").intensity > read("you are a little bully").intensity > plain
    assert read("u r a pig, Lisa!!").intensity > read("u r a pig, Lisa").intensity


@pytest.mark.parametrize(
    "text",
    [
        "do it and I'll like it",
        "eat it and he'll buy more",
        "be brave and I'll support you",
        "be brave and I'll help you",
        "try it and you'll like it",
    ],
)
def test_an_order_with_a_good_outcome_encourages(text):
    assert (read(text).emotion, read(text).act) == ("hope", "encouragement")


@pytest.mark.parametrize("who", ["I", "he", "she"])
@pytest.mark.parametrize("verb", ["kick", "kill", "bang"])
def test_an_order_with_a_bad_outcome_threatens(who, verb):
    affect = read(f"do it or {who} will {verb} you")
    assert (affect.emotion, affect.act) == ("threatening", "threat")


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("you're dead meat", "threatening"),
        ("this is so embarrassing", "embarrassment"),
        ("thank you so much", "gratitude"),
        ("how could you do that", "reproach"),
        ("i'm not sure about this", "confusion"),
        ("well done Lisa", "admiration"),
        ("I agree", "admiration"),
        ("i'm so happy", "joy"),
        ("i feel sad", "sadness"),
        ("i'm furious", "anger"),
        ("i'm terrified", "fear"),
        ("I'm worried about the operation", "fear"),
        ("no way!", "surprise"),
        ("that is disgusting", "disgust"),
        ("i don't like it", "disliking"),
        ("you can do it", "hope"),
        ("love you", "love"),
        ("you poor thing", "pity"),
        ("i'm really sorry", "remorse"),
        ("serves you right", "gloating"),
        ("tell me more", "curiosity"),
        ("thank goodness", "relief"),
        ("im proud of myself", "pride"),
        ("we won!", "gratification"),
        ("I'm happy for you", "happy_for"),
        ("I'm satisfied", "satisfaction"),
        ("what a shame", "disappointment"),
        ("i'm such an idiot", "shame"),
        ("I knew this would happen", "fears_confirmed"),
        ("i'd rather not say", "inhibition"),
        ("it's not fair", "resentment"),
    ],
)
def test_each_affect_is_reached(text, emotion):
    assert read(text).emotion == emotion
