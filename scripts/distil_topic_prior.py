"""Write graphs/topic-prior.csv: how near in meaning each word is to the seed words of each topic.

Needs the `distil` extra, and downloads a small sentence encoder. The files given add their words to the encoder's own;
their topics are not read.

python scripts/distil_topic_prior.py CORPUS/topics/train.jsonl CORPUS/topics/eu-themes.jsonl
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import onnxruntime
import tomli
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from tagger.shipped import GRAPHS
from tagger.tables.records import write_csv
from tagger.tagging.listing import read_datasets
from tagger.tagging.topics.evidence import text_words, topic_evidence
from tagger.training.topics.network import PRIOR

ENCODER = "Xenova/all-MiniLM-L6-v2"
# Most words are somewhat like every topic. Cubing the likeness to the nearest two seeds leaves only the close ones.
NEAREST, SHARPNESS, FAINTEST = 2, 3, 0.04


def main(paths: list[Path]) -> None:
    seeds = {topic: text.split() for topic, text in tomli.loads((GRAPHS / "topic-words.toml").read_text()).items()}
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.padding = tokenizer.truncation = None
    compiled = tokenizer.compile()
    uses = Counter(word for each in read_datasets(paths) for word in {*topic_evidence(each.as_text()).get("words", ())})
    known = {word for word in compiled.get_vocab() if word.isascii() and text_words(word) == (word,)}
    words = sorted(known.union(*seeds.values(), (word for word, count in uses.items() if count > 1)))

    vectors = embed([compiled.encode(word).ids for word in words])
    likeness = np.column_stack([nearness(vectors, vectors[np.searchsorted(words, each)]) for each in seeds.values()])
    likeness = (likeness - np.median(likeness, axis=1, keepdims=True)) / likeness.max()
    topics = list(seeds)
    rows = [
        (words[word], topics[topic], f"{likeness[word, topic]:.2f}") for word, topic in np.argwhere(likeness > FAINTEST)
    ]
    write_csv(PRIOR, ["word", "topic", "likeness"], rows)
    print(f"Wrote {len(rows):,} rows to {PRIOR}")


def embed(tokens: list[list[int]]) -> np.ndarray:
    """Unit vectors about their mean. Words of one length go together, so none is padded."""
    session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model_quantized.onnx"))
    by_length = defaultdict(list)
    for place, ids in enumerate(tokens):
        by_length[len(ids)].append(place)
    found = {}
    for places in by_length.values():
        for batch in np.array_split(places, len(places) // 128 + 1):
            ids = np.array([tokens[place] for place in batch])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            found.update(zip(batch.tolist(), session.run(None, inputs)[0].mean(axis=1), strict=True))
    vectors = unit(np.array([found[place] for place in range(len(tokens))]))
    return unit(vectors - vectors.mean(axis=0))


def nearness(vectors: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    return (np.sort(np.maximum(vectors @ seeds.T, 0))[:, -NEAREST:] ** SHARPNESS).mean(axis=1)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
