"""The commands other than `check`, without their flags and their output."""
