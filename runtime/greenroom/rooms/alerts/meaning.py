"""A line's meaning as a vector, from all-MiniLM-L6-v2 (Apache 2.0). It needs the extra `alerts`."""

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from greenroom.base.arrays import Floats
from greenroom.base.errors import GreenroomError
from greenroom.base.model_hub import hub_file

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # Our weights suit these vectors alone.
_FILES = "tokenizer.json", "onnx/model_quantized.onnx"
_ADVICE = "--alert-model needs the internet once"


class Encoder:
    """Turns a line into a vector, so that lines of like meaning lie close together."""

    def __init__(self) -> None:
        words, model = (hub_file(_REPOSITORY, name, _ADVICE, _REVISION) for name in _FILES)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The rooms need the other cores.
        try:
            tokenizer = Tokenizer.from_file(words)
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception:  # Each library has its own.
            raise GreenroomError(f"{words.parents[2]}: is damaged; delete it, and it will be fetched again") from None
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()

    def vector(self, text: str) -> Floats:
        """Of unit length."""
        tokens = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        mean = self._session.run(None, inputs)[0][0].mean(0)
        return np.asarray(mean / np.linalg.norm(mean))
