"""The network that weighs the encoder's answers against the history, in PyTorch."""

import torch
from torch import nn

from greenroom.language.context.line_features import IN_KIND
from greenroom.language.emotions import KINDS
from greenroom.language.heads import ACTS, EMOTIONS, PURPOSES

WIDTH, DROPOUT = 96, 0.2
ADJUSTED = len(EMOTIONS), len(ACTS), len(PURPOSES), len(KINDS)  # The first features of a line.
FIRST_TRUST = 0.8  # The encoder is too sure of itself, so its logarithms are scaled by a factor that is learnt.
RULED_OUT = -30.0


def layers(inputs, outputs):
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Dropout(DROPOUT), nn.Linear(WIDTH, outputs))


class ContextNetwork(nn.Module):
    """It picks whom the line is for, and then reads the rest in the light of that person's part in the talk."""

    def __init__(self, line_size, person_size):
        super().__init__()
        self.of_line = nn.Linear(line_size - sum(ADJUSTED), WIDTH)
        self.of_person = nn.Linear(person_size, WIDTH)
        self.among_others = nn.Linear(2 * WIDTH, WIDTH)
        self.of_hearer, self.plainly_of_hearer = nn.Linear(WIDTH, 1), nn.Linear(person_size, 1)
        self.roles = layers(2 * WIDTH + 1, 2)
        self.adjustments = layers(3 * WIDTH, sum(ADJUSTED))
        nn.init.zeros_(self.adjustments[-1].weight)
        self.trust = nn.Parameter(torch.full((len(ADJUSTED),), FIRST_TRUST))
        self.dropout = nn.Dropout(DROPOUT)
        self.register_buffer("in_kind", torch.tensor(IN_KIND))

    def forward(self, line, people, is_there):
        """Logarithms of chances, in the order of `Verdicts`."""
        absent = (1 - is_there) * RULED_OUT
        features, is_known = people[..., :-1], people[..., -1]
        gist = self.of_line(line[:, sum(ADJUSTED) :])
        each = self.dropout((self.of_person(features) + gist[:, None]).relu())
        anyone = (each * is_there[..., None]).amax(1, keepdim=True)
        each = self.dropout(self.among_others(torch.cat([each, anyone.expand_as(each)], -1)).relu())
        to = (
            (self.of_hearer(each) + self.plainly_of_hearer(features))[..., 0] + absent - RULED_OUT * is_known
        ).log_softmax(1)
        chances = to.exp().detach()[..., None]
        hearer = (each * chances).sum(1, keepdim=True)
        roles = (self.roles(torch.cat([each, hearer.expand_as(each), chances], -1)) + absent[..., None]).log_softmax(1)
        adjustments = self.adjustments(torch.cat([gist.relu(), hearer[:, 0], anyone[:, 0]], -1))
        parts = zip(line[:, : sum(ADJUSTED)].split(ADJUSTED, -1), adjustments.split(ADJUSTED, -1), strict=True)
        feeling, act, purpose, kind = (self.trust[at] * logs + change for at, (logs, change) in enumerate(parts))
        heads = feeling + kind @ self.in_kind.T, act, purpose
        return *(each.log_softmax(-1) for each in heads), to, roles[..., 0], roles[..., 1]


class OneLine(nn.Module):
    """Several networks' mean chances, for one line."""

    def __init__(self, networks):
        super().__init__()
        self.networks = nn.ModuleList(networks)

    def forward(self, line, people):
        answers = [network(line[None], people[None], torch.ones_like(people[None, :, 0])) for network in self.networks]
        return tuple(torch.cat(each).exp().mean(0) for each in zip(*answers, strict=True))
