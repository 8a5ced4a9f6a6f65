"""A hook's answer, in process and with all the time that it needs."""

import json

from killick.hosts.hook.handler import handle
from killick.hosts.hook.request import request_for
from killick.monorepo import open_project


def output_for(event, root=None, **options):
    request = request_for(event, root)._replace(**options)
    return handle(open_project(request.root), request, seconds=None).output


def context_for(event, root=None, **options):
    output = output_for(event, root, **options)
    return output if options.get("is_rehearsal") else context_in(output)


def context_in(output):
    reply = json.loads(output or "{}")
    return reply.get("hookSpecificOutput", {}).get("additionalContext") or reply.get(
        "additional_context", ""
    )
