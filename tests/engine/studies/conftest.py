import pytest

from engine.cli.arguments import parse_arguments
from engine.cli.loading import load


@pytest.fixture
def opened(evaluate):
    """The project that the command line makes of this text, with these options."""

    def project(text, *options):
        return load(parse_arguments([str(evaluate.write(text)), *map(str, options)]), "en")[0]

    return project
