import pytest

pytest.register_assert_rewrite("expectations")
