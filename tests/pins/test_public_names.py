from tests.pins.names import command_names, frame_names, listed, python_names


def test_no_function_or_argument_is_lost_or_moved():
    assert listed("name", "argument", "member") - set(python_names()) == set()


def test_no_subcommand_or_flag_is_lost():
    assert listed("command", "flag") - set(command_names()) == set()


def test_no_column_attr_or_parameter_is_lost():
    assert listed("column", "attr", "parameter") - set(frame_names()) == set()


def test_a_name_becomes_public_only_by_being_listed():
    exported = {line for line in (*python_names(), *command_names()) if line.split()[0] in ("name", "command")}
    assert exported - listed() == set(), "If these are meant to be public, run: python tests/pins/names.py"
