"""Which release of the toolkit this is. The package takes its version from here."""

RELEASE = "0.1.0"
