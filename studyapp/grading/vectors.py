"""Static word vectors: WordLlama's, read from the files inside its package."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import CompiledTokenizer, Tokenizer

from studyapp.errors import StudyError

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
DIMENSIONS = 256


@cache
def _model() -> tuple[CompiledTokenizer, NDArray[np.float16]]:
    # Importing the package would configure logging, and its loader falls back on downloading.
    spec = find_spec("wordllama")
    if not spec or not spec.origin:
        raise StudyError("the package 'wordllama' is missing; reinstall studyapp")
    folder = Path(spec.origin).parent
    pieces = Tokenizer.from_file(str(folder / "tokenizers" / "l2_supercat_tokenizer_config.json"))
    table = load_file(folder / "weights" / f"l2_supercat_{DIMENSIONS}.safetensors")
    return pieces.compile(), table["embedding.weight"]


def _pieces(word: str) -> list[int]:
    return list(_model()[0].encode(word, add_special_tokens=False).ids)


def is_common(word: str) -> bool:
    """Whether the word is frequent enough to have a vector of its own, and so is no typo."""
    return len(_pieces(word)) == 1


@lru_cache(maxsize=20_000)
def embed(word: str) -> tuple[Floats, float]:
    """The word's unit vector, and its length before scaling, which is small for vague words."""
    vector = _model()[1][_pieces(word)].sum(axis=0, dtype=np.float32)
    length = float(np.linalg.norm(vector))
    return vector / np.float32(length or 1), length


def units(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
    return scaled
