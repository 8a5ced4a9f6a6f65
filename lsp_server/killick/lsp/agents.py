"""MCP from this process, so that agents get the editor's caches and its unsaved buffers."""

import asyncio
import importlib
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING

from killick.base.errors import NoStoreError
from killick.lsp.projects import Projects
from killick.mcp.server import Call
from killick.mcp.tools import TOOLS, Answer, answer
from killick.project import Project
from killick.userdata.folders import project_key

if TYPE_CHECKING:
    from killick.mcp.endpoints import Announcement, Endpoint
    from killick.mcp.http import HttpServer


class Agents:
    def __init__(
        self, projects: Projects, run: Callable[[Callable[[], Answer]], Awaitable[Answer]]
    ) -> None:
        self._projects, self._run = projects, run
        self._server: HttpServer | None = None
        self._starting: asyncio.Task[None] | None = None
        self._roots: list[Path] = []
        self._is_closed = False
        self._announcements: dict[Path, Announcement] = {}

    async def endpoint(self, root: Path | None = None) -> "Endpoint":
        """The address for one project, or for the workspace's first. Starts the server."""
        self._starting = self._starting or asyncio.create_task(self._start())
        await asyncio.shield(self._starting)
        return self._endpoint(root)

    def announce(self, roots: list[Path]) -> None:
        """Let `killick serve` find this process for these projects, and no others."""
        self._roots = roots = [] if self._is_closed else roots
        for root in self._announcements.keys() - set(roots):
            self._announcements.pop(root).withdraw()
        for root in roots if self._server else ():
            from killick.mcp.endpoints import Announcement

            if root not in self._announcements:
                self._announcements[root] = Announcement(root, self._endpoint(root))

    def withdraw(self) -> None:
        self._is_closed = True
        self.announce([])

    async def close(self) -> None:
        self.withdraw()
        if self._starting:
            self._starting.cancel()
        if self._server:
            self._server.stop()
            await self._server.stopped()

    async def _start(self) -> None:
        # The SDK takes seconds to import, and the editor must not wait for that.
        await asyncio.to_thread(importlib.import_module, "killick.mcp.http")
        from killick.mcp.http import HttpServer

        server = HttpServer(self._respond)
        await server.start()
        self._server = server
        self.announce(self._roots)

    def _endpoint(self, root: Path | None) -> "Endpoint":
        from killick.mcp.endpoints import Endpoint

        assert self._server is not None
        query = f"?project={project_key(root)}" if root else ""
        return Endpoint(self._server.url + query, self._server.token, os.getpid())

    async def _respond(self, call: "Call") -> Answer:
        def job() -> Answer:
            result = answer(
                lambda: self._project(call.project), call.tool, call.arguments, call.client
            )
            for board in () if TOOLS[call.tool].is_read_only else self._projects.boards.values():
                board.store_changed()
            return result

        return await self._run(job)

    def _project(self, key: str | None) -> Project:
        projects = self._projects
        # Agents write files themselves, and ask before the watcher has told of it.
        projects.disk_changed([], has_listing_changed=True)
        folders = [folder for folder in projects.folders if key == project_key(folder)]
        roots = [root for root in projects.boards if key in (None, project_key(root))]
        roots += [found[0][0].project.root for found in map(projects.containing, folders) if found]
        if not roots:
            where = next(iter(folders or projects.folders), "this workspace")
            raise NoStoreError(
                f"there is no memory store in {where}; run `killick init` in the project's root"
            )
        project = projects.boards[roots[0]].project
        project.forget_listing()
        return project.for_agents
