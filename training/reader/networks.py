"""The encoder in PyTorch, and its inputs."""

from functools import cache

import numpy as np
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from transformers import AutoModel

from greenroom.language.networks import shortened

START = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS = (0, 1, 3, 5)  # All six would take over 10 ms on a long line.
MOST_NAMES = 4


class Encoder(torch.nn.Module):
    def __init__(self, answers, roles):
        super().__init__()
        self.body = AutoModel.from_pretrained(START, add_pooling_layer=False)
        self.body.encoder.layer = torch.nn.ModuleList(self.body.encoder.layer[at] for at in LAYERS)
        self.of_line = torch.nn.Linear(self.body.config.hidden_size, answers)
        self.of_token = torch.nn.Linear(self.body.config.hidden_size, roles)

    def keep_pieces(self, numbers):
        kept = self.body.embeddings.word_embeddings.weight.detach()[numbers]
        self.body.embeddings.word_embeddings = torch.nn.Embedding.from_pretrained(kept, freeze=False)

    def forward(self, tokens, mask, places):
        states = self.body(input_ids=tokens, attention_mask=mask).last_hidden_state
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        named = states.gather(1, places.clamp(min=0)[..., None].expand(-1, -1, states.shape[-1]))
        return self.of_line(mean), self.of_token(named)


def tokenizer_of(pieces):
    tokenizer = Tokenizer(models.WordPiece({piece: number for number, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    tokenizer.add_special_tokens(["[CLS]", "[SEP]"])
    return tokenizer


class Batches:
    """The examples as tensors. Indexing it with some rows gives the encoder's arguments."""

    def __init__(self, examples, tokenizer):
        pieces = cache(lambda word: tokenizer.encode(word).ids)
        rows, self.places = [], torch.full((len(examples), MOST_NAMES), -1)
        for row, example in enumerate(examples):
            tokens, first_token = shortened(example["words"], pieces)
            rows.append(torch.tensor(tokens))
            for number, place in enumerate(example["places"][:MOST_NAMES]):
                self.places[row, number] = first_token.get(place, -1)
        self.lengths = np.array(list(map(len, rows)))
        self.tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)

    def __getitem__(self, rows):
        width = self.lengths[rows].max()
        return self.tokens[rows, :width], torch.tensor(np.arange(width) < self.lengths[rows, None]), self.places[rows]

    def shuffled(self, rows, size, chance):
        """Rows of about one length go together, which wastes little on padding."""
        rows = rows[np.argsort(self.lengths[rows] + 0.7 * chance.standard_normal(len(rows)))]
        batches = np.array_split(rows, max(1, len(rows) // size))
        return [batches[at] for at in chance.permutation(len(batches))]
