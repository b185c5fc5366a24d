"""What a lesson can measure in the Lab. A new measure is one function in one of these modules."""

from glassnet.lessons.measures import answers, network, runs, scores
from glassnet.lessons.measures.registry import MEASURES, Subject, Value

__all__ = ["MEASURES", "Subject", "Value", "answers", "network", "runs", "scores"]
