"""Where the learner stands, as plain figures for the Progress screen and for `stats`."""

from studyapp.stats.report import Report, build_report

__all__ = ["Report", "build_report"]
