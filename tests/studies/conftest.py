from tests.reporting.conftest import schema, without_learning, written  # noqa: F401
