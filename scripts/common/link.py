"""A TCP relay on loopback that can be cut in one direction."""

import asyncio
from contextlib import suppress


class Link:
    """Stands between one node and one service. What is sent into a cut arrives once it is mended, as TCP would resend it."""

    port: int

    def __init__(self, target_port: int) -> None:
        self.target_port = target_port
        self.to_service, self.to_node = asyncio.Event(), asyncio.Event()
        self.to_service.set()
        self.to_node.set()

    async def start(self) -> asyncio.Server:
        server = await asyncio.start_server(self.relay, "127.0.0.1", 0)
        self.port = server.sockets[0].getsockname()[1]
        return server

    async def relay(self, from_node: asyncio.StreamReader, to_node: asyncio.StreamWriter) -> None:
        try:
            from_service, to_service = await asyncio.open_connection("127.0.0.1", self.target_port)
        except OSError:
            return to_node.close()
        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                copy(from_node, to_service, self.to_service), copy(from_service, to_node, self.to_node)
            )


async def copy(source: asyncio.StreamReader, sink: asyncio.StreamWriter, is_open: asyncio.Event) -> None:
    with suppress(OSError):
        while data := await source.read(65536):
            await is_open.wait()
            sink.write(data)
            await sink.drain()
    await is_open.wait()
    sink.close()
