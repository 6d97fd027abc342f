"""`python -m verify`"""

import sys

try:
    from verify.cli import main

    sys.exit(main())
except KeyboardInterrupt:
    sys.exit(130)
