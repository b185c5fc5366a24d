import pytest

from glassnet.cli import main


@pytest.fixture
def glassnet(capsys):
    """Run a command, and return its exit status, standard output and standard error."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return stopped.value.code, *capsys.readouterr()

    return run
