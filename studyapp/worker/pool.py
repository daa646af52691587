"""Several workers, for callers that use threads and not asyncio."""

import asyncio
from collections.abc import Mapping
from queue import LifoQueue
from threading import Thread
from typing import Any, Self

from studyapp.worker.client import Worker


class WorkerPool:
    """A worker starts only when all those started before it are busy."""

    def __init__(self, size: int) -> None:
        self._workers = [Worker() for _ in range(size)]
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def call(self, job: str, arguments: Mapping[str, Any], limit: float) -> Any:
        """As `Worker.call`, from any thread."""
        worker = self._idle.get()
        try:
            call = worker.call(job, arguments, limit=limit)
            return asyncio.run_coroutine_threadsafe(call, self._loop).result()
        finally:
            self._idle.put(worker)

    async def _close(self) -> None:
        for worker in self._workers:
            await worker.close()
        # Calls that were under way now fail, and release the threads that wait for them.
        calls = asyncio.all_tasks() - {asyncio.current_task()}
        await asyncio.gather(*calls, return_exceptions=True)
