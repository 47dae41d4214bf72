//! What a run does over time: its statistics and its cycle.
