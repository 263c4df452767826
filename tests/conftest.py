import pytest


@pytest.fixture(autouse=True, scope="session")
def _own_home(tmp_path_factory):
    """No test finds the config, the games or the Wi-Fi of whoever runs it, even on an installed board."""
    home = tmp_path_factory.mktemp("home")
    (home / "config.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BOARDCTL_CONFIG", str(home / "config.toml"))
        patch.setenv("BOARDCTL_DATA_DIR", str(home / "data"))
        patch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={home}/no-bus")
        yield
