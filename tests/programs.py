"""Programs that some tests need. CI installs them, so there a missing one is a failure."""

import os
import shutil

import pytest


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or missing(f"{name} is not on the PATH")
