"""When was this written? The course of each feature over the dated works, and the year that fits a text best."""
