from killick.cli.main import script

script()
