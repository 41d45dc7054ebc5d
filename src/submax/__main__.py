import sys

from submax.cli import main

sys.exit(main())
