"""The tokenizer of the training data."""

from tokenizers import Tokenizer

from lexbuild.methods.encoding.tuned_checkpoint import fetch_from_hub
from lexbuild.methods.tuning.pretrained import XLMR


def hub_tokenizer() -> Tokenizer:
    file = fetch_from_hub(XLMR.name, XLMR.revision, "tokenizer.json")
    tokenizer: Tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
