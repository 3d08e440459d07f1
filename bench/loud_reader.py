"""The requests of bench/reader.py, once each, beside a reader who is only 6 dB under the user."""

import argparse

from bench import reader
from bench.report import Report

UNDER_DB, SUCCESS_PERCENT = 6, 75


def run(options: argparse.Namespace, report: Report) -> None:
    report.figure(*reader.measure(options, report, UNDER_DB, minutes=0), "%", at_least=SUCCESS_PERCENT)
