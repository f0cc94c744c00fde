import pytest

from core.models.runtime.decoder import Decoder
from core.models.runtime.loading import open_reader
from core.models.weights.profiles import find_profile


@pytest.fixture(scope="package")
def tiny_decoder(tiny_folder):
    """The real tiny model, in this process."""
    return Decoder(open_reader(find_profile("tiny").speaker))
