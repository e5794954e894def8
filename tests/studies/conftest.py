from tests.reporting.conftest import schema, written  # noqa: F401
