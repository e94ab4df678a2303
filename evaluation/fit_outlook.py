"""Fits the outlook on whether each story of a stream's daily reports was listed again. It needs no labels."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from buzz.briefing.outlook import MEASURES, Outcome, outcomes
from buzz.briefing.records import Report
from buzz.stages.backtest import Backtest
from buzz.stages.backtest_reports import run_with_reports
from evaluation.logistic import fit_logistic
from evaluation.spans import Span, read_stream

C = 0.3


def outcomes_of(span: Span) -> list[Outcome]:
    """Of the span's whole stream. No measure reads an outlook or a stage, so the shipped weights have no part."""
    reports: dict[date, Report] = {}
    run_with_reports(Backtest(span.config), read_stream(span.stream), span.config, reports.__setitem__)
    return outcomes(reports[day] for day in sorted(reports))


def fit(streams: Sequence[list[Outcome]]) -> dict[str, float]:
    measures, labels = map(np.array, zip(*(one for stream in streams for one in stream), strict=True))
    weights, intercept = fit_logistic(measures, labels, np.ones(len(labels)), C)
    return {"intercept": intercept, **dict(zip(MEASURES, weights, strict=True))}
