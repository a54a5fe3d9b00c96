import pytest

from tests.plugins.tabletop import Tabletop
from tests.support.browser import chromium
from tests.web.conftest import visit

__all__ = ["visit"]

# Replaces Playwright's list, which also turns off the storage that Chrome gives to a frame.
DISABLED = (
    "AimEnabled,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch"
)


@pytest.fixture(scope="module")
def browser():
    with chromium(f"--disable-features={DISABLED}") as running:
        yield running


@pytest.fixture
def tabletop(tmp_path):
    with Tabletop(tmp_path / "tabletop") as running:
        yield running
