from killick.cli.main import main

raise SystemExit(main())
