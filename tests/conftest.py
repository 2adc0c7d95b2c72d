def pytest_make_parametrize_id(val, argname):
    # Compressed bytes hold the time, and parallel workers must give each test the same name.
    return argname if isinstance(val, bytes) else None
