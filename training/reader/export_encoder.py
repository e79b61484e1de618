"""Step 4: writes the encoder and its vocabulary into the package, with weights of one byte each."""

import argparse
from pathlib import Path

import torch
from networks import Encoder, tokenizer_of
from onnxruntime.quantization import QuantType, quantize_dynamic

from greenroom.language.heads import HEADS, ROLES
from greenroom.language.networks import MODELS, MOST_TOKENS


class OneLine(torch.nn.Module):
    """The encoder with no batch and no padding, which leaves a much simpler graph."""

    def __init__(self, encoder):
        super().__init__()
        self.encoder = encoder

    def forward(self, tokens):
        body = self.encoder.body
        embeddings = body.embeddings
        places = embeddings.position_embeddings.weight[: tokens.shape[1]] + embeddings.token_type_embeddings.weight[0]
        states = embeddings.LayerNorm(embeddings.word_embeddings(tokens) + places)
        for layer in body.encoder.layer:
            states = layer(states)
        return self.encoder.of_line(states[0].mean(0)), self.encoder.of_token(states[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    work = parser.parse_args().work
    stored = torch.load(work / "encoder.pt")
    encoder = Encoder(sum(map(len, HEADS.values())), len(ROLES))
    encoder.keep_pieces(list(range(len(stored["pieces"]))))
    encoder.load_state_dict(stored["weights"])
    embeddings = encoder.body.embeddings
    embeddings.position_embeddings.weight.data = embeddings.position_embeddings.weight.data[:MOST_TOKENS].clone()
    example, lengths = (torch.ones((1, 8), dtype=torch.long),), {"tokens": {1: "length"}}
    whole = work / "encoder.onnx"
    torch.onnx.export(
        OneLine(encoder).eval(), example, whole, input_names=["tokens"], dynamic_axes=lengths, dynamo=False
    )
    MODELS.mkdir(exist_ok=True)
    # With the full range, processors that lack VNNI overflow, and so give other answers.
    quantize_dynamic(whole, MODELS / "encoder.onnx", weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)

    tokenizer_of(stored["pieces"]).save(str(MODELS / "tokenizer.json"), pretty=False)
    print(f"The encoder is {(MODELS / 'encoder.onnx').stat().st_size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
