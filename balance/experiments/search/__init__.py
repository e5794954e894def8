"""The search that `tune` and `mend` share: what is wanted, which settings to try, and the race among them."""
