"""The `translab` command. Child processes start here too."""

import sys
from pathlib import Path


def main() -> None:
    # As Streamlit does for a script's own folder: `db`, `engine` and the rest import alike in a checkout and a wheel.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from commands import run

    run()


if __name__ == "__main__":
    main()
