"""Running a task off the event loop. Quick and slow ones have threads of their own, so none waits for the other."""

from collections.abc import Callable
from urllib.parse import quote

import anyio
import orjson
from fastapi import HTTPException, Response

QUICK_THREADS, SLOW_THREADS = 4, 4
MAX_WAITING = 128  # requests in each lane


def download(name: str, data: bytes) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(data, media_type="application/octet-stream", headers={"Content-Disposition": disposition})


class Lane:
    def __init__(self, threads: int) -> None:
        self._threads, self._most, self._taken = anyio.CapacityLimiter(threads), threads + MAX_WAITING, 0

    async def answer(self, work: Callable[[], object]) -> Response:
        """What `work` returns, as JSON unless it is a response."""

        def respond() -> Response:
            result = work()
            return (
                result
                if isinstance(result, Response)
                else Response(orjson.dumps(result), media_type="application/json")
            )

        if self._taken >= self._most:
            raise HTTPException(429, f"{self._most} such requests are at work or waiting", {"Retry-After": "1"})
        self._taken += 1
        try:
            return await anyio.to_thread.run_sync(respond, limiter=self._threads)
        finally:
            self._taken -= 1
