"""What the trader asks and bids. `pleasure` is the first number of her mood's PAD point."""

from collections.abc import Mapping

from greenroom.games.trader.content import AMULET, CONTENT


def favour(pleasure: float) -> float:
    """From -1 to 1. It is continuous, because most personalities rest on the border between two named moods."""
    return max(-1.0, min(pleasure / CONTENT.best_pleasure, 1.0))


def asking_price(item: str, pleasure: float) -> float:
    swing = CONTENT.amulet_swing if item == AMULET else CONTENT.swing
    return round(CONTENT.items[item].value * (1 - swing * favour(pleasure)), 2)


def bid(item: str, pleasure: float) -> float:
    ware = CONTENT.items[item]
    return round(ware.value * (CONTENT.buy_back if ware.stock else 1) * (1 + CONTENT.swing * favour(pleasure)), 2)


def best_takings(goods: Mapping[str, int]) -> int:
    return sum(int(bid(item, 1)) * count for item, count in goods.items() if item != AMULET)


def verdict(margin: float) -> str:
    """The name of a trade, by how far the deal is in her favour, as a share of her price."""
    return "generous" if margin >= 0.15 else "fair" if margin >= 0 else "close" if margin >= -0.15 else "far"
