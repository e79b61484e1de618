"""Players for the games. Each is a generator of moves, so that the rules and the window can both be driven by it."""

from greenroom.games.dragon_protectors.content import CONTENT as QUEST
from greenroom.games.trader import prices
from greenroom.games.trader.content import AMULET, CONTENT

KIND = ("offer_help", "compliment", "small_talk")
CRUEL = ("threaten", "insult", "complain")


def play(game, *moves):
    for move in moves:
        game.play(*move)
        game.finish_turn()
    return game


def play_out(game, player):
    for move in player(game):
        play(game, move)
        if game.over:
            break
    return game


def heal(game, wanted):
    for item in ("health_potion", "apple"):
        while game.progress.health <= wanted and item in game.progress.pack:
            yield "use", item


def gather(game, greeting):
    """Clears every place, with the armour and potions that it takes. It offers prices that any mood accepts."""
    now = game.progress
    yield ("begin",)
    yield "interact", greeting
    while place := game.progress.next_place:
        shopping = {3: ["gloves"], 5: ["chainmail"]}.get(now.cleared, [])
        yield from heal(game, game.progress.danger(place)[1] + 3)
        if now.health <= game.progress.danger(place)[1] + 3:
            shopping.append("health_potion")
        if shopping and game.phase != "stall":
            yield ("go_back",)
            yield "interact", greeting
        for item in shopping:
            yield "buy", item, round(prices.asking_price(item, -1) + 0.49)
        yield from heal(game, game.progress.danger(place)[1] + 3)
        yield ("adventure",)
        yield ("fight",)
    yield from heal(game, 8)
    yield ("go_back",)


def trading(manners, rounds=6):
    """It knows her prices exactly, and tries for the amulet with all its gold after everything it says."""

    def player(game):
        now = game.progress
        yield from gather(game, manners[1])
        for _ in range(rounds):
            for manner in manners:
                if now.health > 1 or manner != "offer_help":
                    yield "interact", manner
                if game.pleasure > 0.3 or manners == CRUEL:
                    for item, count in list(now.pack.items()):
                        yield "sell", item, int(prices.bid(item, game.pleasure - 0.1)), count
                if manners == CRUEL or now.gold >= prices.asking_price(AMULET, game.pleasure - 0.02):
                    yield "buy", AMULET, now.gold

    return player


def all_the_gold():
    """More than can be had: every find, and her whole stock stolen, all sold at her best mood, with nothing spent."""
    finds = sum(place.gold + prices.best_takings(place.finds) for place in CONTENT.places)
    return CONTENT.gold + finds + prices.best_takings({name: item.stock for name, item in CONTENT.items.items()})


def questing(specials=("berserk",), approach=True):
    def player(game):
        while True:
            if game.phase == "map":
                yield "travel", game.unvisited[0]
            elif game.phase == "meeting":
                yield ("approach" if approach else "leave",)
            else:
                open_to_him = game.attacks(game.progress.to_act[0])
                yield "attack", next((name for name in specials if name in open_to_him), next(iter(QUEST.attacks)))

    return player
