"""What Part I computes with: thresholds, references, calibration and intervals.

To follow how an interval is made, read `histogram.py`, `resampling.py`, `model_metrics.py`, then
`intervals.py`.
"""
