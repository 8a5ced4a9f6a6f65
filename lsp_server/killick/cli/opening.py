"""The project that a command is about."""

import sys
from argparse import Namespace

from killick.code.stores import stores_left_out
from killick.monorepo import open_project, with_stores_below
from killick.project import Project
from killick.render.text import one_line


def project_for(options: Namespace, looks_back: bool = False) -> Project:
    project = open_project(options.dir)
    for each in stores_left_out(project.root):
        print(f"killick: warning: {one_line(str(each))}", file=sys.stderr)
    return with_stores_below(project, looks_back)
