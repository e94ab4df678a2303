"""`buzz analyze`: what the pipeline makes of each item."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from buzz.adapters.files.item_files import read_items
from buzz.cli.common import INPUT_FILE, config_option, load_config, print_record, say_rejected, with_progress
from buzz.config.config import Config
from buzz.models.entry import Entry
from buzz.models.errors import BadInput
from buzz.stages.analysis import Analysed, analyze_together
from buzz.stories.promotion import promotional_among
from buzz.text.stance.judge import Stances


@click.command("analyze")
@click.argument("file", type=INPUT_FILE)
@config_option
def command(file: Path, config_folder: Path | None) -> None:
    """Print one JSON line for each item of FILE: its terms, entities, original, story, category, tone and stance.

    FILE is JSON Lines, gzipped or not.

    \b
      buzz analyze items.jsonl | jq -c '[.message_id, .keywords]'
    """
    config = load_config(config_folder)
    items = read_items([file], config, int(time.time()), say_rejected)
    analysed = analyze_together(with_progress(items, "Reading"), config)
    if not analysed and file.stat().st_size:
        raise BadInput(f"{file} holds no item that can be read")
    for record in _records(analysed, config):
        print_record(record)


def _records(analysed: Sequence[Analysed], config: Config) -> Iterator[dict[str, Any]]:
    entries = [one.entry for one in analysed]
    spelling, stances = _usual_spellings(entries), Stances(entries, config)
    promoted = promotional_among(entries)
    first: dict[str, str] = {}
    for entry in sorted(entries, key=lambda entry: entry.order):
        if entry.repost_of:
            first[entry.id] = first.get(entry.repost_of, entry.repost_of)
    for entry, story, subject in analysed:
        entities = dict.fromkeys((entity.text, entity.type) for entity in entry.entities)
        yield {
            "message_id": entry.id,
            "terms": [spelling[term] for term in entry.terms],
            "keywords": [entry.show(term) for term in entry.keywords],
            "entities": [{"text": text, "type": kind} for text, kind in entities],
            "topics": entry.topics,
            "mentions": entry.mentions,
            "repost_of": first.get(entry.id),
            "story": story,
            "angle": entry.angle,
            "category": subject.category,
            "categories": subject.categories,
            "routine": subject.routine,
            "tone": entry.tone,
            "stance": {label: stances.of(entry, label) for label in entry.watch},
            "promotional": entry.id in promoted,
            "blacklisted": entry.blacklisted,
        }


def _usual_spellings(entries: Sequence[Entry]) -> dict[str, str]:
    """One real spelling for each term, so that equal terms look equal throughout the output."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in entries:
        for term in entry.terms:
            counts[term][entry.show(term).lower()] += 1
    return {term: min(seen, key=lambda word: (-seen[word], len(word), word)) for term, seen in counts.items()}
