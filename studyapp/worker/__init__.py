"""A warm process for slow or unruly work, so that the interface never waits for it."""

from studyapp.worker.client import SCIKIT_LEARN, Crashed, TimeLimit, Worker

__all__ = ["SCIKIT_LEARN", "Crashed", "TimeLimit", "Worker"]
