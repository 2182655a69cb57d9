"""A stand-in for a language model's server, which gives the replies that a test has scripted."""

import json

from servers.web import WebServer


def says(content, finish_reason="stop", **members):
    message = {"role": "assistant", "content": content, **members}
    return {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


def function(name, arguments, call_id="call"):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def calls(name, **arguments):
    return says(None, "tool_calls", tool_calls=[function(name, json.dumps(arguments))])


class Model:
    """Its connection is `~/model`. A reply may be a function, which is called in its turn."""

    def __init__(self, folder):
        self.folder = folder
        self.replies = []
        self.server = WebServer(self._respond)
        self.connect()

    def _respond(self, request):
        reply = self.replies.pop(0) if self.replies else says("Done.")
        reply = reply() if callable(reply) else reply
        return self.folder.expand(reply) if isinstance(reply, dict) else reply

    def connect(self, **fields):
        address = {"url": f"{self.server.url}/v1/", "model": "scripted", "api_key": "sk-secret"}
        self.folder.save(
            {"kind": "connection", "path": "~/model", "type": "llm"} | address | fields
        )

    def ask(self, *replies, client=None, **fields):
        self.replies = list(replies)
        body = {"question": "Well?", "connection": self.folder / "model"} | fields
        return (client or self.folder.client).post("/api/assistant/ask", body)

    @property
    def requests(self):
        return [json.loads(request.body) for request in self.server.requests]

    @property
    def told(self):
        """What the tools answered, as the last request has it."""
        return [each["content"] for each in self.requests[-1]["messages"] if each["role"] == "tool"]
