"""MCP and hooks from this process, so that agents see the editor's unsaved buffers."""

import asyncio
import importlib
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING

from killick.base.roots import no_store_in
from killick.lsp.projects import Projects
from killick.mcp.tools import TOOLS, Answer, answer
from killick.project import Project
from killick.resident.server import Resident, Submit
from killick.userdata.folders import project_key

if TYPE_CHECKING:
    from killick.mcp.http import HttpServer
    from killick.mcp.server import Call


class Agents:
    def __init__(
        self,
        projects: Projects,
        run: Callable[[Callable[[], Answer]], Awaitable[Answer]],
        submit: Submit,
    ) -> None:
        self._projects, self._run = projects, run
        self._resident = Resident(submit, is_editor=True)
        self._server: HttpServer | None = None
        self._starting: asyncio.Task[None] | None = None
        self._opening = asyncio.Lock()
        self._is_closed = False

    async def endpoint(self, root: Path | None = None) -> dict[str, object]:
        """The address for one project, or for the workspace's first. Starts the server."""
        self._starting = self._starting or asyncio.create_task(self._start())
        await asyncio.shield(self._starting)
        return {"url": self._url(root), "token": self._resident.endpoint.token, "pid": os.getpid()}

    def announce(self) -> None:
        """Let hooks and `killick serve` find this process for the open projects, and no others."""
        boards = [] if self._is_closed else list(self._projects.boards.values())
        self._resident.serve([each.project.as_agent() for each in boards], self._url)

    def withdraw(self) -> None:
        self._is_closed = True
        self._resident.close()

    async def close(self) -> None:
        self.withdraw()
        async with self._opening:  # A server that is half started could not be stopped cleanly.
            if self._starting:
                self._starting.cancel()
        if self._server:
            self._server.stop()
            await self._server.stopped()

    async def _start(self) -> None:
        # The SDK takes seconds to import, and the editor must not wait for that.
        http = await asyncio.to_thread(importlib.import_module, "killick.mcp.http")
        async with self._opening:
            server = http.HttpServer(self._respond, token=self._resident.endpoint.token)
            await server.start()
            self._server = server
        self.announce()

    def _url(self, root: Path | None) -> str:
        query = f"?project={project_key(root)}" if root else ""
        return self._server.url + query if self._server else ""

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
            raise no_store_in(next(iter(folders or projects.folders), "this workspace"))
        return projects.boards[roots[0]].project.as_agent()
