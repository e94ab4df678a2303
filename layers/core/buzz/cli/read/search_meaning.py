"""The part of `buzz search` that needs the encoder. Headlines are encoded once, and kept in the user's cache."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from buzz.adapters.aws.bucket import FolderBucket
from buzz.adapters.encoder.models import local_encoder, model_id
from buzz.adapters.encoder.vectors import VECTORS_KEY, pack_vectors, unpack_vectors
from buzz.cli.common import say
from buzz.queries.search.by_meaning import what_is_meant
from buzz.queries.search.request import SearchRequest
from buzz.queries.stored_data import StoredData
from buzz.stories.languages.evidence import Vectors
from buzz.text.plain import one_line

MAX_CACHED = 40_000  # headlines, about 35 MB
_QUIET_HEADLINES = 200


def widen_by_meaning(data: StoredData, search: SearchRequest, model: str) -> None:
    encode, name = local_encoder(model), f"vectors-{model_id(model)}"
    cache = FolderBucket(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "buzz"))
    known = unpack_vectors(model, cache.get(name)) | unpack_vectors(model, data.bucket.get(VECTORS_KEY))

    def encode_once(texts: Sequence[str]) -> Vectors:
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            if len(new) > _QUIET_HEADLINES:
                say(f"Encoding {len(new):,} headlines; this is done once, and --exact does without it.")
            known.update(zip(new, encode(new).astype(np.float16), strict=True))
            with suppress(OSError):  # the next search is only slower
                cache.put(name, pack_vectors(model, dict(list(known.items())[-MAX_CACHED:])))
        return np.array([known[text] for text in texts], np.float32)

    meant = what_is_meant(data, search, encode_once)
    search.query.also_find([*meant.words, *meant.headlines])
    if meant.stories:
        stories = "1 story" if meant.stories == 1 else f"{meant.stories} stories"
        say(f"Also by meaning: {' and '.join([stories, *map(one_line, meant.words)])}. --exact leaves that out.")
