"""Where `pickle` looks for the splits that the first release saved. Code uses `data.datasets`."""

from helpers.data.datasets import TrainTest, TrainValidTest

__all__ = ["TrainTest", "TrainValidTest"]
