"""Tell a character what happened, and print what she makes of it: python examples/shopkeeper.py"""

from pathlib import Path

from greenroom import Stage

stage = Stage.load(Path(__file__).with_suffix(".toml"))
for name in ("sale", "sale", "theft", "theft", "visit", "gift"):
    stage.send({"type": "happen", "name": name, "cause": "customer", "affects": "nora"})
    stage.step(5)
    nora = stage.state()["characters"]["nora"]
    liking = nora["relationships"]["customer"]["liking"]
    print(f"{name:6} {nora['mood']['name']:10} liking {liking:+.2f}  {nora['why']['text']}")
    stage.step(10)
