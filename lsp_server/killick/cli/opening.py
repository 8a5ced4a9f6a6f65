"""The project that a command is about."""

from argparse import Namespace

from killick.monorepo import open_project, with_stores_below
from killick.project import Project


def project_for(options: Namespace) -> Project:
    return with_stores_below(open_project(options.dir))
