"""Running taggers, correcting their output and retraining them."""
