import sys

from callsift.cli import main

sys.exit(main())
