"""Giving a time to every sync point of a block.

What the block asks for comes first. Each behaviour then takes the length nearest to its natural one, and starts as
early as it can.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from greenroom.base.errors import quote
from greenroom.content.bml.blocks import Behaviour, Block, BmlError, Constraint, Reference
from greenroom.content.bml.parsing import sync_point
from greenroom.stage.bml.network import LATEST, ZERO, Network
from greenroom.stage.bml.phases import SHORTEST_MOVEMENT, Phase, Timing, joined, share_out

Span = tuple[float, float]  # from and to, in seconds from the block's start
Elsewhere = Callable[[tuple[str, ...]], float | None]  # the time of a sync point of another block
_Point = tuple[str | None, int, float]  # a behaviour, a number of its phases, and seconds; or None, 0 and a time
_Link = tuple[_Point, _Point, str]

_GAPS = {"synchronize": (0, 0), "after": (0, None), "before": (None, 0)}
_PER_SECOND = 1000


def schedule(
    block: Block, timings: Mapping[str, Timing], elsewhere: Elsewhere, talk: Sequence[Span]
) -> dict[str, list[float]]:
    """By behaviour, the time at which each phase begins and the last ends. `talk` is when the voice is taken.

    It drops from the block whatever cannot be timed.
    """
    return _Scheduler(block, timings, elsewhere).solve(talk)


class _Scheduler:
    def __init__(self, block: Block, timings: Mapping[str, Timing], elsewhere: Elsewhere) -> None:
        self._block, self._timings, self._elsewhere = block, timings, elsewhere
        self._network = Network()
        self._moments: dict[str, dict[int, int]] = {}  # by behaviour and number of phases: only those that are named

    def solve(self, talk: Sequence[Span]) -> dict[str, list[float]]:
        block, behaviours = self._block, list(self._block.behaviours.values())
        parts: list[Behaviour | Constraint] = [*behaviours, *block.constraints]
        parts.sort(key=lambda part: (isinstance(part, Behaviour) and part.has_failed, not part.is_required))
        linked = [(part, self._links_of(part)) for part in parts]
        self._lay_out([point for _, links in linked for link in links for point in link[:2]])
        for part, links in linked:
            if not self._require(links):
                self._drop(part, links)
        speeches = [each for each in behaviours if each.kind == "speech" and not each.has_failed]
        self._keep_apart(speeches, talk)
        for part, links in linked:
            is_broken = isinstance(part, Constraint) and any(
                block.behaviours[name].has_failed for name in _named(links)
            )
            if is_broken and part.is_required and not block.has_failed:
                block.drop(part.id, True, BmlError("IMPOSSIBLE_TO_SCHEDULE", "it names a behaviour that failed"))
        # Speech is the last to be hurried or slowed. What has failed is the first, and then what is mostly held.
        holds = {name: joined(timing.phases).hold for name, timing in self._timings.items()}
        for behaviour in sorted(behaviours, key=lambda each: (each.has_failed, each.kind != "speech", holds[each.id])):
            self._fix_lengths(behaviour.id)
        return {each.id: self._times_of(each.id) for each in behaviours if not each.has_failed}

    def _links_of(self, part: Behaviour | Constraint) -> list[_Link]:
        try:
            if isinstance(part, Constraint):
                anchor = self._point(part.anchor, None)
                links = [(anchor, self._point(other, None), part.kind) for other in part.others]
                return list(dict.fromkeys(links))
            return [(self._point(time, part.id), own, "synchronize") for own, time in self._timed(part)]
        except BmlError as error:
            if isinstance(part, Constraint):
                self._block.drop(part.id, part.is_required, error)
            else:
                self._block.drop_behaviour(part, error)
            return []

    def _timed(self, behaviour: Behaviour) -> Iterator[tuple[_Point, Reference]]:
        timing = self._timings[behaviour.id]
        taken = {timing.points[name] for name in behaviour.times if name in timing.points}
        for name, time in behaviour.times.items():
            number = timing.find(name)
            if number is not None and (name in timing.points or number not in taken):
                taken.add(number)
                yield (behaviour.id, number, 0.0), time
            elif not behaviour.has_failed:
                reason = f"it plays without {quote(name)}, which is not one of its sync points"
                self._block.warn(behaviour.id, "CUSTOM_ATTRIBUTE_NOT_SUPPORTED", reason)

    def _point(self, reference: Reference, own: str | None) -> _Point:
        for path, seconds in reference.readings:
            if (point := self._find(path, own)) and abs(seconds) <= 2 * LATEST / _PER_SECOND:
                return point[0], point[1], point[2] + seconds
        path, _ = reference.readings[-1]
        if not path:
            raise BmlError(
                "IMPOSSIBLE_TO_SCHEDULE", f"{quote(reference.text)} is beyond the longest that a block may be"
            )
        if path[-1][0].isdigit():
            raise BmlError("PARSING_FAILURE", f'{quote(reference.text)} is not a time; write such as "nod1:end + 0.5"')
        raise BmlError("IMPOSSIBLE_TO_SCHEDULE", f"{quote(reference.text)} names no sync point that is known")

    def _find(self, path: tuple[str, ...], own: str | None) -> _Point | None:
        block = self._block
        if not path or (path in (("bml", "start"), (block.id, "start")) and path[0] not in block.behaviours):
            return None, 0, 0.0
        local = (own or "", *path) if len(path) == 1 else path[1:] if len(path) == 3 and path[0] == block.id else path
        if len(local) == 2 and (timing := self._timings.get(local[0])):
            number = timing.find(local[1] if local[1] in timing.points else sync_point(local[1]))
            if number is None and block.behaviours[local[0]].has_failed:  # The rest plays, as near as it can.
                number = 0
            return None if number is None else (local[0], number, 0.0)
        time = None if path[0] == block.id else self._elsewhere(path)  # An earlier block may have had its id.
        return None if time is None else (None, 0, time)

    def _lay_out(self, points: Sequence[_Point]) -> None:
        named = {name: {0, len(timing.phases)} for name, timing in self._timings.items()}
        for name, number, _ in points:
            if name is not None:
                named[name].add(number)
        for name, numbers in named.items():
            moments = self._moments[name] = {number: self._network.new_moment() for number in sorted(numbers)}
            for first, second, phase in self._stretches(name):
                if not self._network.require(first, second, _whole(phase.least), _whole(phase.most)):
                    self._drop(self._block.behaviours[name], ())
            self._network.require(moments[0], moments[max(numbers)], _whole(self._timings[name].shortest), None)

    def _stretches(self, name: str) -> list[tuple[int, int, Phase]]:
        """From each named sync point to the next."""
        phases, moments = self._timings[name].phases, self._moments[name]
        return [(moments[first], moments[second], joined(phases[first:second])) for first, second in pairwise(moments)]

    def _require(self, links: Sequence[_Link]) -> bool:
        checkpoint = self._network.checkpoint()
        for anchor, other, kind in links:
            first, second = (
                ZERO if name is None else self._moments[name][number] for name, number, _ in (anchor, other)
            )
            least, most = (None if gap is None else _whole(anchor[2] - other[2]) for gap in _GAPS[kind])
            if not self._network.require(first, second, least, most):
                self._network.restore(checkpoint)
                return False
        return True

    def _drop(self, part: Behaviour | Constraint, links: Sequence[_Link]) -> None:
        """A constraint that only pins one behaviour to the clock is that behaviour's own timing."""
        named = _named(links)
        if isinstance(part, Constraint) and part.kind == "synchronize" and len(named) == 1:
            behaviour = self._block.behaviours[named.pop()]
            part = part if behaviour.is_required or part.is_required else behaviour
        if isinstance(part, Constraint):
            reason = "it contradicts the block's other times"
            self._block.drop(part.id, part.is_required, BmlError("IMPOSSIBLE_TO_SCHEDULE", reason))
            return
        reason = "its times are out of order, before the block starts, or too near together or far apart"
        if part.kind == "speech":
            whole = joined(self._timings[part.id].phases)
            reason += f"; its words take from {whole.least:.1f} to {whole.most:.1f} s"
        self._block.drop_behaviour(part, BmlError("IMPOSSIBLE_TO_SCHEDULE", reason))

    def _keep_apart(self, speeches: Sequence[Behaviour], talk: Sequence[Span]) -> None:
        """One voice says one thing at a time. A speech goes first if it fits as things are, and else waits."""
        network, times = self._network, self._network.times
        taken = [(ZERO, _whole(start), ZERO, _whole(end)) for start, end in talk if end > 0]
        for speech in sorted(speeches, key=lambda each: not each.is_required):
            start, *_, end = self._moments[speech.id].values()
            natural, checkpoint = _whole(joined(self._timings[speech.id].phases).natural), network.checkpoint()
            for first, from_first, last, from_last in sorted(taken, key=lambda each: times[each[0]] + each[1]):
                before, after = (end, first, -from_first, None), (last, start, from_last, None)
                fits = max(times[end], times[start] + natural) <= times[first] + from_first
                if not any(network.require(*order) for order in ((before, after) if fits else (after, before))):
                    network.restore(checkpoint)
                    busy = "another line is being said at that time; leave its start free, or use APPEND or REPLACE"
                    self._block.drop_behaviour(speech, BmlError("IMPOSSIBLE_TO_SCHEDULE", busy))
                    break
            else:
                taken.append((start, 0, end, 0))

    def _fix_lengths(self, name: str) -> None:
        network, stretches = self._network, self._stretches(name)
        if self._fix_all(stretches, [self._wanted(*stretch) for stretch in stretches]):
            return
        # The whole is fixed first, so that one stretch does not take all of a change that the others could share.
        nearest = sum(network.nearest_gap(first, second, _whole(phase.natural)) for first, second, phase in stretches)
        left = self._fix(stretches[0][0], stretches[-1][1], nearest / _PER_SECOND)
        if self._fix_all(stretches[:-1], share_out(left, [phase for _, _, phase in stretches])):
            return
        possible = [self._narrowed(*stretch) for stretch in stretches]
        lengths = share_out(left, possible)
        for number, (first, second, _) in enumerate(stretches[:-1]):
            got = self._fix(first, second, lengths[number])
            left -= got
            if _whole(got) != _whole(lengths[number]):
                lengths[number + 1 :] = share_out(left, possible[number + 1 :])

    def _wanted(self, first: int, second: int, phase: Phase) -> float:
        """A hold that is to end with something else is cut short, and does not make that wait."""
        room = self._network.times[second] - self._network.times[first]
        if room <= _whole(SHORTEST_MOVEMENT):
            return phase.natural
        return min(phase.natural, max(room / _PER_SECOND, phase.natural - phase.hold))

    def _fix_all(self, stretches: Sequence[tuple[int, int, Phase]], lengths: Sequence[float]) -> bool:
        checkpoint = self._network.checkpoint()
        for (first, second, _), length in zip(stretches, lengths, strict=False):
            if not self._network.require(first, second, _whole(length), _whole(length)):
                self._network.restore(checkpoint)
                return False
        return True

    def _narrowed(self, first: int, second: int, phase: Phase) -> Phase:
        """With the limits that the rest of the block puts on it."""
        gaps = (self._network.nearest_gap(first, second, _whole(limit)) for limit in (phase.least, phase.most))
        least, most = (gap / _PER_SECOND for gap in gaps)
        return replace(phase, least=least, most=most)

    def _fix(self, first: int, second: int, seconds: float) -> float:
        gap = self._network.nearest_gap(first, second, _whole(seconds))
        self._network.require(first, second, gap, gap)
        return gap / _PER_SECOND

    def _times_of(self, name: str) -> list[float]:
        phases, times = self._timings[name].phases, list[float]()
        known = {number: self._network.times[moment] / _PER_SECOND for number, moment in self._moments[name].items()}
        for (first, start), (second, end) in pairwise(known.items()):
            lengths = share_out(end - start, phases[first:second])
            times += [min(time, end) for time in accumulate(lengths[:-1], initial=start)]
        return [*times, known[len(phases)]]


def _named(links: Sequence[_Link]) -> set[str]:
    return {name for link in links for name, _, _ in link[:2] if name is not None}


def _whole(seconds: float) -> int:
    return round(seconds * _PER_SECOND)
