from contextlib import ExitStack, closing

import pytest

from served import Served


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments, **settings: stack.enter_context(closing(Served(*arguments, **settings)))
