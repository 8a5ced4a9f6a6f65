import sys

from killick.cli.main import main

sys.exit(main())
